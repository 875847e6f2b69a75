"""Testing every category against outcomes: the design, the estimates and the report."""
