"""Rendering plain data as HTML, charts and tables, for Jupyter, reports and the explorer.

Every input string is escaped. No output needs a script or a network connection.
"""
