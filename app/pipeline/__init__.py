"""The workers' stages. Only these run the engine's networks. `app.wiring` has their order."""
