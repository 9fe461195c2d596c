"""Tables of patterns: reading, splitting, preparing and presenting them."""
