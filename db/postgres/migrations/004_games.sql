-- Each campaign, character and fight names its game, in its JSON. db/upgrades.py fills that in.
SELECT 1;
