"""One reader for each file format. Each returns a `Part`, or a list of them."""
