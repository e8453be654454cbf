"""MP4 clips and reels, and the links that share them."""
