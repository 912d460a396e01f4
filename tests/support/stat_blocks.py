"""Stat blocks of made-up monsters, in each layout that can be pasted."""

NEW_LAYOUT = """Fen Reaver
Large Monstrosity (Beastkin), Chaotic Evil
AC 15 Initiative +4 (14)
HP 68 (8d10 + 24)
Speed 30 ft., Swim 40 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 18 +4 +4 Dex 12 +1 +4 Con 16 +3 +3
Int 7 −2 −2 Wis 13 +1 +1 Cha 8 −1 −1
Skills Animal Handling +4, Stealth +7
Resistances Cold, Fire
Immunities Poison; Poisoned
Senses Darkvision 60 ft.; Passive Perception 11
Languages None
CR 5 (XP 1,800; PB +3)
Traits
Pack Tactics. The reaver has Advantage on an attack roll when a friend is near its target.
Reed Whistle. The reaver can whistle like a flock of marsh fowl.
Actions
Multiattack. The reaver makes two Hook attacks and uses Foul Spray.
Hook. Melee Attack Roll: +7, reach 10 ft. Hit: 11 (2d6 + 4) Piercing damage plus 3 (1d6) Cold damage. If the target \
is a Medium or smaller creature, it has the Grappled condition (escape DC 15).
Foul Spray (Recharge 5–6). Constitution Saving Throw: DC 14, each creature in a 30-foot-long, 5-foot-wide Line. \
Failure: 14 (4d6) Acid damage, and the target has the Blinded condition until the end of the reaver’s next turn. \
Success: Half damage only.
Spellcasting. The reaver casts one of the following spells, using Wisdom as the spellcasting ability (spell save DC 12):
At Will: Disguise Self, Fog Cloud
2/Day Each: Hold Person (level 3 version)
Bonus Actions
Wallow. The reaver sinks out of sight in the mud.
"""

OLD_LAYOUT = """Ash Warden
Medium humanoid (any race), lawful evil
Armor Class 16 (scale mail, shield)
Hit Points 45 (7d8 + 14)
Speed 30 ft.
STR DEX CON INT WIS CHA
16 (+3) 10 (+0) 14 (+2) 9 (−1) 15 (+2) 11 (+0)
Saving Throws Str +5, Wis +4
Damage Resistances fire; bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered
Condition Immunities frightened
Senses passive Perception 12
Languages Common
Challenge 3 (700 XP)
Legendary Resistance (2/Day). If the warden fails a saving throw, it can choose to succeed instead.
Spellcasting. The warden is a 3rd-level spellcaster. Its spellcasting ability is Wisdom (spell save DC 12, +4 to hit \
with spell attacks). It has these spells prepared:
Cantrips (at will): sacred flame
1st level (4 slots): bane, command
ACTIONS
Multiattack. The warden makes three attacks: two with its spear and one with its brand, or two with its sling.
Spear. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) piercing damage, or 7 (1d8 + 3) \
piercing damage if used with two hands.
Brand. Melee Weapon Attack: +5 to hit, reach 5 ft., one creature. Hit: 4 (1d8) fire damage. If the target is a Large \
or smaller creature, it must succeed on a DC 13 Strength saving throw or be knocked prone.
Sling. Ranged Weapon Attack: +2 to hit, range 30/120 ft., one target. Hit: 2 (1d4) bludgeoning damage.
Cinders (1/Day). The warden flings cinders in a 15-foot cone. Each creature in that area must make a DC 12 Dexterity \
saving throw, taking 10 (3d6) fire damage on a failed save, or half as much damage on a successful one.
LEGENDARY ACTIONS
The warden can take 2 legendary actions, choosing from the options below.
Jab (Costs 2 Actions). The warden makes one spear attack.
"""

SWORDS = """BOG HOUND
CR: 3
Role: Skirmisher
Type: Medium Magical Beast (Cold)
Stats: HP 21, AC 14, Attack 19, Damage 12, Saves 16/12
Ability DCs: Primary 14, Secondary 10
Skills:
\xa0\xa0Icy Breath (Su) DC 15 (2/day): 15 ft. cone, 2d8 cold damage, Reflex half
\xa0\xa0Numbing Bite (Ex) DC 13 (On Hit): Make a Fortitude save or be stunned for 1d4 rounds.
\xa0\xa0Regeneration 3 (Ex) (Passive): Fire deals normal damage.
\xa0\xa0Immune to acid
\xa0\xa0Baying: heard for miles around
"""
