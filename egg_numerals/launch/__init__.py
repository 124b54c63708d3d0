"""A whole run: its folder, its generations and what it shows. Both games' commands end up here."""
