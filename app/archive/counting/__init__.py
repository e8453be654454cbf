"""The counting rule, which reports, exports, reels, feeds and alerts share."""
