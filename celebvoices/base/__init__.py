"""What all of the engine uses: arrays, spans, errors and options."""
