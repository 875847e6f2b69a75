"""The experiments of Lin and Morency (2023), for `paper_tables.py`."""
