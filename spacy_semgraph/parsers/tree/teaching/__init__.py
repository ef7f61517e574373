"""What the network is trained toward: anchored gold trees, and made-up rows."""
