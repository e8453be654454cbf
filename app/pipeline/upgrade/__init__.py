"""The stage that has samples and shows described again when they are out of date."""
