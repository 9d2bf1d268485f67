"""What all pages share: the markup around them, their style, and the scripts that a page's own script imports."""
