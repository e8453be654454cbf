"""The tables and rules of channels, shows, speakers, segments and reviews. It announces `events`."""
