"""What exists: races, seeds, skills, spells and equipment, read from data/."""
