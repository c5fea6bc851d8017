"""What only a reader's tokens carry: doubt, head shakes, spelling and taught phrases."""

import pytest

from handsay.language.sentence import compose
from handsay.reading.tokens import Kind, Token


def read(line, language="ase"):
    """#SPELLED, DOUBTFUL*, SHAKEN~, TWO_WORDS."""
    tokens = [
        Token(
            Kind.SPELLED if "#" in word else Kind.NUMBER if word[0].isdigit() else Kind.SIGN,
            word.strip("#*~").replace("_", " "),
            start=0,
            end=0,
            confidence=0.9,
            sure="*" not in word and "[?]" not in word,
            head_shake="~" in word,
        )
        for word in line.split()
    ]
    return compose(tokens, language)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("ME NEED WATER*", "I need water(?)."),
        ("ME* HUNGRY", "I(?) am hungry."),
        ("YESTERDAY ME EAT*", "Yesterday I ate(?)."),
        ("ME NOT* UNDERSTAND", "I do not(?) understand."),
        ("ME CANNOT* BREATHE", "I can't(?) breathe."),
        ("ME CAN* NOT WALK", "I can(?) not walk."),
        ("ME DON'T_WANT* COFFEE", "I don't want(?) coffee."),
        ("ME EAT NOT_YET*", "I have not(?) eaten yet."),
        ("ME EAT FINISH*", "I finished(?) eating."),
        ("ME MONEY NONE*", "I have no(?) money."),
        ("ME HAVE 2* CHILD*", "I have 2(?) children(?)."),
        ("YOU* NAME WHAT*", "What(?) is your(?) name?"),
        ("MY NAME #ANNA*", "My name is Anna(?)."),
        ("I_LOVE_YOU*", "I love you(?)."),
    ],
)
def test_doubt_follows_its_word(line, text):
    assert read(line) == text


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("ME UNDERSTAND~", "I do [not?] understand."),
        ("ME~ CAN WALK~", "I can [not?] walk."),
        ("YESTERDAY ME EAT~", "Yesterday I did [not?] eat."),
        ("ME FINISH EAT~", "I have [not?] eaten."),
        ("PAIN~", "Pain [not?]."),
        ("YES~", "Yes [not?]."),
        ("ME [?]~ WATER", "I [?] water [not?]."),
        ("I_LOVE_YOU~", "I love you [not?]."),
        ("#HUNGRY~", "Hungry [not?]."),
        ("ME HUNGRY ME THIRSTY~", "I am hungry. I am [not?] thirsty."),
        ("ME NOT HUNGRY ME THIRSTY~", "I am not hungry. I am [not?] thirsty."),
        ("NO~ ME~ HUNGRY~", "No, I am [not?] hungry."),
        ("ME NOT~ HUNGRY~", "I am not hungry."),
        ("NO~ PAIN~", "No pain."),
    ],
)
def test_a_head_shake_offers_not_unless_a_sign_says_it(line, text):
    assert read(line) == text


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("ME WANT #PEN", "I want a pen."),
        ("ME NEED #TOM", "I need Tom."),
        ("ME NEED #XQK", "I need XQK."),
        ("ME NEED #B", "I need B."),
        ("ME NEED #B12", "I need B12."),
        ("MY NAME #HOPE", "My name is Hope."),
        ("DOCTOR #SMITH WHERE", "Where is doctor Smith?"),
        ("SHE #NEED WATER", "She need water."),
        ("ME #NOT UNDERSTAND", "I not understand."),
        ("#ARE", "Are."),
        ("#A", "A."),
        ("#A #B #C", "A B C."),
        ("#HELO", "Helo."),
        ("#ME #NOT #HUNGRY", "Me not hungry."),
        ("#MY #NAME #IS #BILL", "My name is Bill."),
        ("#ROOM 007", "Room 007."),
    ],
)
def test_spelling_is_only_given_capitals(line, text):
    assert read(line) == text


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("I_LOVE_YOU", "I love you."),
        ("WHERE_IS_MY_PHONE", "Where is my phone?"),
        ("ME TIRED CALL_MY_DAUGHTER", "I am tired. Call my daughter."),
        ("CALL_MY_DAUGHTER PLEASE", "Call my daughter, please."),
        ("NOT CALL_MY_DAUGHTER", "Not call my daughter."),
        ("ME DON'T_WANT CALL_MY_DAUGHTER", "I don't want call my daughter."),
        ("ME WANT ORANGE_JUICE", "I want orange juice."),
        ("ME NEED МАМА", "I need Мама."),
        ("LAST_WEEK ME SICK", "Last week I was sick."),
    ],
)
def test_a_sign_of_several_words_stays_whole(line, text):
    assert read(line) == text


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("#МАМА #ДОМА", "Мама дома."),
        ("#Я #ТУТ*", "Я тут(?)."),
        ("#ДА~ 007 [?]", "Да 007 [?] [not?]."),
        ("ME NOT UNDERSTAND", "Me not understand."),
    ],
)
def test_other_languages_get_no_english_grammar(line, text):
    assert read(line, "rsl") == text
