"""The JSON API, with one module for each part of the page."""
