"""What every layer uses: settings, the database, files, errors and events. It knows no subject."""
