"""`site`: what the banners of every page say about the installation."""

from app.settings import get_settings


class Site:
    @property
    def demo(self) -> bool:
        return get_settings().demo


functions = {"site": Site()}
