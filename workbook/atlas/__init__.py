"""Every rule of thumb, on many tables."""
