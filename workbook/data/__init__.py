"""Tables of patterns: splitting, preparing and presenting them."""
