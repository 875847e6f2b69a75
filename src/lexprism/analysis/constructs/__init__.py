"""From a construct to a validated measure: sampling, training, validation and discovery."""
