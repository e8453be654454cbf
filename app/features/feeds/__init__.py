"""An Atom feed of each speaker's appearances."""
