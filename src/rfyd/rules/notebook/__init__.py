"""What players keep notes on: the world, pages, threads and maps."""
