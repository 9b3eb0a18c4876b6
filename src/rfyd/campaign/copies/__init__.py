"""A campaign outside its own file: the JSON archive, salvage and merging."""
