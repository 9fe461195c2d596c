"""Networks, activations, losses and initializers."""
