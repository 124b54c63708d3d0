"""The games, each with the `main(params)` that EGG's grid tools call."""
