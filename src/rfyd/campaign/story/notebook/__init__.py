"""What is looked up in a campaign rather than loaded with its state: the pages, and the search index."""
