"""An Atom feed of each speaker's appearances, and of each saved search's quotes."""
