"""From linear light to the screen: bloom, tone mapping, sample resolve and FXAA."""
