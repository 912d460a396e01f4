"""Nothing that is dice in Dice Maiden, Roll20, Avrae or Rollem is silently read as something else."""

import pytest

from rules.dice import DiceError, parse, parse_all

REFUSED = {
    "a comment that adds dice": [
        ("1d8+3 slashing plus 2d6 fire", "1d8[slashing]+3+2d6[fire]"),
        ("1d8 cold and 1d6+1 fire minus 1d4", "1d8[cold]+1d6[fire]+1-1d4"),
        ("1d8 slashing + 2d6", "1d8[slashing]+2d6"),
        ("1d20 bane-1d4", "1d20[bane]-1d4"),
        ("1d20 and d4", "1d20+d4"),
        ("1d8 Hieb + 2w6", "1d8[Hieb]+2w6"),
    ],
    "Dice Maiden": [
        ("4d6 e", "3d6!"),
        ("4d6 i", "cpr+5"),
        ("4d6 i2 + 1", "cpr+5"),
        ("5d6 km3", "5d6dl1dh1"),
        ("2d6 ie6 adv1", "3d6dl1"),
        ("5d10 t7ds10", "ex5"),
        ("5d10 t7 ds10", "ex5"),
        ("4d10 t8 b", "f1"),
        ("4d10 t8 b1", "f1"),
        ("4d10 f1 t8 c", "4wod8"),
        ("4d10+2 t8", "4d10 t8 + 2"),
        ("4d10+2 f1t8", "4d10 t8 + 2"),
        ("1d10 cpr + 5", "cpr+5"),
        ("3d3 fudge", "4dF"),
        ("3d8 gb", "not built in"),
        ("2d6 + 1d3 hsk", "not built in"),
        ("4d6 wwc2", "not built in"),
        ("1d10 wit", "put // before it"),
        ("p 3d6", "secret"),
        ("1d20; ul 3d100", "Leave out ul"),
        ("(Fireball) 8d6", "after the dice"),
        ("dndstats", "6#4d6kh3"),
        ("help", "/help dice"),
        ("sr 6", "write sr6"),
        ("sr9!", "9d6 t5 ie6"),
        ("1d8+3, 1d6", "Put ; between"),
        ("Blades 3", "write fitd3"),
        ("call of cthulhu 60", "write coc60"),
        ("fate+2", "4dF"),
        ("advantage", "1d20+5 adv"),
        ("1d20+{strengthMod}", "write @strengthMod"),
        ("save -2", "1d20-2"),
        ("5codr", "5d10ro<=7 t8 ie10"),
        ("3wh4+", "3d6 t4"),
        ("sp4t6", "4d10 t6 ie10"),
        ("dd34", "1d3*10+1d4"),
        ("d6s4", "4d6+1d6!"),
        ("3 sil4", "not built in"),
        ("3 mm", "not built in"),
        ("2.5hsk", "not built in"),
        ("8d6l", "not built in"),
        ("wng dn3 5d6", "not built in"),
        ("3d6 mm", "not built in"),
        ("2d6 plot", "not built in"),
        ("4d20 conan4", "not built in"),
        ("7d6 t5 shadowrun7", "sr6"),
        ("1d20 ; sp5", "5d10 t8 ie10"),
        ("1d20+2 ! hit; 3 sil4", "not built in"),
        ("1d20 ! hit; save +1", "1d20+1"),
    ],
    "Roll20": [
        ("1d20cs>19", "Critical ranges"),
        ("1d20 cf<3", "Critical ranges"),
        ("8d6sd", "sorting"),
        ("8d6 s", "sorting"),
        ("5d6mt3>4", "Matching"),
        ("{4d6+3d8}kh1", "2d20kh1"),
        ("{4d6,3d8}", "{1d8+2, 1d6}kh1"),
        ("floor(1d6/2)", "rounds down"),
        ("1d20+?{Bonus|0}", "{1}d6"),
        ("1d20%2", "remainders"),
        ("(1d4)d6", "whole number"),
        ("/gmroll 1d20", "secret"),
    ],
    "Avrae": [
        ("4d6p1", "4d6pl1"),
        ("4d6 p<2", "4d6pl1"),
        ("1d6ra6", "e6"),
        ("4d6rol1", "4d6ro1"),
        ("(1d4+1, 3)", "{1d8+2, 1d6}kh1"),
        ("1d20+1 != 5", "not equal"),
        ("8d6*0.5", "8d6/2"),
    ],
    "Rollem": [
        ("10d6 >> 4", ">=4"),
        ("10d6<<3", "<=3"),
        ("4d6ns", "sorting"),
        ("1d20c19", "Critical ranges"),
        ("2d6daro", "roll over"),
        ("B4!", "4d6! t4"),
        ("s#1d20", "secret"),
        ("ore#10d10", "not grouped"),
        ("[d20] to hit", "square brackets"),
    ],
    "rpg-dice-roller": [("4d6min2", "mi2"), ("4d6 min2", "mi2"), ("4d6max5", "ma5")],
}


@pytest.mark.parametrize(("text", "way"), [case for cases in REFUSED.values() for case in cases])
def test_what_is_not_rolled_is_refused_with_a_way_out(text, way):
    with pytest.raises(DiceError) as caught:
        parse_all(text)
    assert way in str(caught.value)


@pytest.mark.parametrize(
    ("text", "notation", "said"),
    [
        ("2d6>=7", "2d6>=7", "(2d6)>=7"),
        ("3d6<=12", "3d6<=12", "(3d6)<=12"),
        ("2d6 ! fire damage", "2d6!", "made the dice explode"),
        ("1d6! + 1d8 ! fire", "1d6!+1d8!", "made the dice explode"),
        ("+d20", "1d20", "d20 adv"),
        ("-d20+3", "-1d20+3", "d20 dis"),
        ("+d%", "1d100", "coc60b1"),
        ("+d8", "1d8", "2d8kh1"),
        ("6 d20", "6d20", "6#d20"),
        ("4d6 r2", "4d6r2", "ro<=2"),
        ("4d6 e5", "4d6!5", "on 5 alone"),
        ("4d6!5", "4d6!5", "!>=5"),
        ("5d10>7", "5d10>7", ">=7"),
        ("2d6ro<2", "2d6ro<2", "<=2"),
        ("5d10>=7f2", "5d10>=7f2", "f=2"),
        ("4d6k3!", "4d6kh3!", "left to right"),
        ("4d6k>3", "4d6kh1>3", "keeps the highest"),
        ("1d20!=5", "1d20!5", "explodes on 5"),
        ("4d6--2", "4d6--2", "not each die"),
        ("4d6++2", "4d6+2", "not each die"),
        ("2d6+3*2", "2d6+3*2", "before + and −"),
        ("1d6/2*2", "1d6/2*2", "rounds down"),
        ("8d6 // 2 fire", "8d6", "To divide"),
        ("W4", "1d4", "4d6 t2"),
        ("1d20 [1d4]", "1d20", "not rolled"),
        ("coc60+10", "coc60+10", "not the skill"),
        ("2d6ro1ro2", "2d6ro1ro2", "one after the other"),
        ("3d8rr1rr3", "3d8r1r3", "one after the other"),
        ("3d6ro1!", "3d6ro1!", "is not rerolled"),
        ("3d6!!ro1", "3d6!!ro1", "does not explode"),
        ("5d6kh1kl1", "5d6kh1kl1", "the one before it left"),
        ("5d6pl1pl2", "5d6dl1dl2", "the one before it left"),
        ("1d20+4>15", "1d20+4>15", ">=15"),
        ("4 +d%", "4+1d100", "coc60b1"),
        ("4 -d8", "4-1d8", "2d8kl1"),
        ("4#+d20", "4#1d20", "d20 adv"),
        ("5 d%", "5d100", "5#d%"),
        ("3d8u=2", "3d8u=2", "counts the dice"),
        ("(1d6/2+1)*2", "(1d6/2+1)*2", "rounds down"),
        ("(1d6/2)+(1d8/2)", "(1d6/2)+(1d8/2)", "rounds down"),
    ],
)
def test_what_others_read_differently_gets_a_note(text, notation, said):
    expression = parse(text)
    assert expression.notation == notation
    assert said in " ".join(expression.notes)
    assert not expression.doubt


def test_no_note_says_that_a_number_is_gone_when_a_later_modifier_can_bring_it_back():
    assert not any("is left" in note for text in ("6d6r2r4", "6d6r1!") for note in parse(text).notes)


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("1d20 then 2d6", "2d6"),
        ("1d20 // + 2d6 on a hit", "2d6"),
        ("1d20 or sw8", "sw8"),
        ("1d8 fire +3", "+3"),
        ("1d20 plus 5", "plus 5"),
        ("8d6 fire /2", "/2"),
        ("1d20 attack +str", "+str"),
        ("1d20 with advantage", "advantage"),
        ("4d6 drop lowest", "drop lowest"),
        ("4d10 shooting t8", "t8"),
        ("1d20 stealth >=15", ">=15"),
    ],
)
def test_notation_in_a_comment_gets_a_warning(text, culprit):
    assert parse(text).doubt.startswith(f'"{culprit}" is in the comment')


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        *((f"1d20 {words}", words) for words in ("to hit", "vs 5 goblins", "I attack", "b team", "dc15", "u there")),
        *((f"2d6+1 {words}", words) for words in ("fire", "alien blood", "hit; then run", "hack R2-D2", "— at last")),
        *((f"1d20 {words}", words) for words in ("tackle", "boss2", "item3", "b-team", "save2", "trap 1", "Ms Grey")),
        *((f"1d20 {words}", words) for words in ("Conan", "plot", "cd15", "lore; age of heroes")),
        *((text, "") for text in ("5d6pl1ph1", "4d6 ir1 ie6", "8d6//2+1", "cpr+5>15")),
        ("1d20 👩‍🔬 test", "👩‍🔬 test"),
        ("1d20 // note", "note"),
        ("1d20//wit", "wit"),
        ("1d20+5 ! attack", "attack"),
        ("2d6 !poison", "poison"),
        ("4d10 t8 ie10 ! shoot", "shoot"),
        ("2d6! fire", "fire"),
        ("[[1d20+5]] to hit", "to hit"),
        *((text, "") for text in ("4d6kh3", "5d10>=8", "1d20>=15", "(2d6+3)*2", "8d6/2", "1d6!6", "4d6rr1", "8d6//2")),
    ],
)
def test_an_ordinary_roll_gets_neither(text, comment):
    [expression] = parse_all(text)
    assert (expression.comment, expression.doubt, expression.notes) == (comment, "", ())
