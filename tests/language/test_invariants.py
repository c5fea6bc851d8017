"""What must hold for any signs at all. The oracle here shares no code with the composer."""

import random
import re
from collections import Counter

import pytest
from lemminflect import getAllInflections

from handsay.language.sentence import compose
from handsay.reading.tokens import UNREAD, Kind, Token


def glosses(text):
    return [gloss.replace("_", " ") for gloss in text.split()]


PRONOUNS = glosses("ME ME ME YOU YOU SHE WE THEY")
NEGATIONS = glosses("NOT NOT NEVER NO NONE NOTHING CANNOT NOT_YET DON'T_WANT WITHOUT")
HELPERS = glosses("CAN MUST SHOULD WILL FINISH ALWAYS MAYBE STILL PLEASE")
DETERMINERS = glosses("MY YOUR OUR THIS THAT MORE SOME MANY OTHER LITTLE_BIT")
TIMES = glosses("YESTERDAY TOMORROW NOW LATER BEFORE PAST MONDAY MORNING LAST NEXT WEEK TODAY")
QUESTIONS = glosses("WHAT WHO WHERE WHEN WHY HOW WHICH")
LINKS = glosses("AND BUT IF BECAUSE WITH FOR ON OFF AFTER HELLO YES THANK_YOU SORRY OK")
NOUNS = glosses("""WATER APPLE DOCTOR MOTHER CHILD NAME HEAD PAIN HEADACHE TOILET ROOM GLASSES HOME
    ICE_CREAM TIME DOG HOUR ALLERGY PHONE NUMBER TV BIRTHDAY UMBRELLA SCARF ZORBLAT""")
VERBS = glosses("""WANT NEED LIKE HAVE EAT GO HELP GIVE KNOW THINK TELL HURT WAIT STOP READ CLOSE
    OPEN FEEL DRINK BREATHE LOSE GET_UP LOOK_AT RAIN WORRY TRY SWIM KNIT""")
ADJECTIVES = glosses("HUNGRY COLD GOOD READY OLD SCARED HERE AGAIN SLOW HARD_OF_HEARING NAUSEOUS")
SPELLED = glosses("ANNA ROSE XQK PILL EAT NOT NO ME CAN FINISH IS WHAT YOU APPLE B")
NUMBERS = glosses("1 2 12 007 101")

SLOTS = [
    (0.2, TIMES), (0.15, QUESTIONS), (0.15, NOUNS), (0.75, PRONOUNS), (0.15, DETERMINERS),
    (0.25, NOUNS), (0.2, HELPERS), (0.25, NEGATIONS), (0.7, VERBS), (0.2, VERBS), (0.2, ADJECTIVES),
    (0.15, PRONOUNS), (0.1, LINKS), (0.15, DETERMINERS), (0.1, NUMBERS), (0.45, NOUNS),
    (0.1, ADJECTIVES), (0.1, TIMES), (0.1, HELPERS), (0.12, NEGATIONS), (0.1, QUESTIONS),
    (0.05, PRONOUNS), (0.2, LINKS),
]  # fmt: skip

# What grammar may supply or absorb. Pronouns, negations and FINISH have tests of their own.
GRAMMAR = set(
    glosses("""a an the am is are was were be do does did have has had will to of in on at for
    about with it""")
)
PERSONS = {
    "i": "I", "me": "I", "my": "I", "mine": "I", "you": "you", "your": "you", "yours": "you",
    "she": "she", "her": "she", "we": "we", "us": "we", "our": "we", "ours": "we",
    "they": "they", "them": "they", "their": "they",
}  # fmt: skip
NEGATIVE = {"not", "never", "no", "none", "nothing", "without"}


def plain_words(text):
    """Lower-case words with contractions undone and marks removed."""
    text = text.lower().replace("(?)", "").replace("[not?]", "")
    for short, full in [("cannot", "can not"), ("can't", "can not"), ("won't", "will not")]:
        text = text.replace(short, full)
    return re.findall(r"\[\?\]|\w+", text.replace("n't", " not").replace("'s", ""))


def content(words):
    return [
        word
        for word in words
        if word not in GRAMMAR | NEGATIVE
        and word not in PERSONS
        and word not in ("finish", "finished", "finishes", "finishing", "having")
    ]


def is_form_of(word, lemma):
    forms = {form for spellings in getAllInflections(lemma).values() for form in spellings}
    is_regular = re.fullmatch(rf"{re.escape(lemma)}(.?ed|s|ing)?", word)
    return is_regular or word in forms or (lemma, word) == ("person", "people")


def signed_words(tokens):
    return plain_words(" ".join(token.label for token in tokens))


def messages(seed, count=1500, *, doubt=0.0, shake=0.0, spelling=0.05, unread=0.0):
    """Mostly sentence-shaped, so that the grammar is reached; the rest are short jumbles."""
    rng = random.Random(seed)
    for _ in range(count):
        slots = SLOTS * rng.choice([1, 1, 1, 2])
        labels = [rng.choice(choices) for chance, choices in slots if rng.random() < chance]
        if rng.random() < 0.3:
            labels = [rng.choice(choices) for _, choices in rng.choices(SLOTS, k=rng.randint(1, 4))]
        tokens = []
        for label in labels:
            kind = Kind.NUMBER if label.isdigit() else Kind.SIGN
            if rng.random() < spelling:
                kind, label = Kind.SPELLED, rng.choice(SPELLED)
            sure = rng.random() >= doubt
            if rng.random() < unread:
                kind, label, sure = Kind.SIGN, UNREAD, False
            tokens.append(Token(kind, label, 0, 0, 0.9, sure, head_shake=rng.random() < shake))
        yield tokens, compose(tokens)


@pytest.fixture(scope="module")
def mixed():
    return list(messages(1, 4000, doubt=0.12, shake=0.04, unread=0.02))


def report(tokens, text):
    return f"{[token.label for token in tokens]} -> {text}"


def assert_same_content(tokens, text):
    left = content(signed_words(tokens))
    for word in content(plain_words(text)):
        lemmas = [lemma for lemma in left if is_form_of(word, lemma)]
        assert lemmas, f"added {word}: {report(tokens, text)}"
        left.remove(word if word in lemmas else lemmas[0])
    # A wh-sign made at both ends is asked once.
    dropped = [w for w in left if not (w.upper() in QUESTIONS and w in plain_words(text))]
    assert not dropped, f"dropped {dropped}: {report(tokens, text)}"


def test_no_content_word_or_number_is_added_or_dropped(mixed):
    for tokens, text in mixed:
        assert_same_content(tokens, text)


def test_no_negation_is_added_or_dropped(mixed):
    for tokens, text in mixed:
        signed, written = signed_words(tokens), plain_words(text)
        counts = [sum(word in NEGATIVE for word in words) for words in (signed, written)]
        assert counts[0] == counts[1], report(tokens, text)


def test_nobody_is_added_or_dropped(mixed):
    for tokens, text in mixed:
        signed, written = signed_words(tokens), plain_words(text)
        assert set(map(PERSONS.get, signed)) | {None} == set(map(PERSONS.get, written)) | {None}, (
            report(tokens, text)
        )


def test_signed_small_words_are_kept(mixed):
    for tokens, text in mixed:
        signed, written = Counter(signed_words(tokens)), Counter(plain_words(text))
        for word in ("will", "with", "for", "on", "is"):
            assert written[word] >= signed[word], report(tokens, text)


def test_each_doubtful_token_has_one_mark(mixed):
    for tokens, text in mixed:
        doubtful = [token for token in tokens if not token.sure and token.label != UNREAD]
        assert text.count("(?)") == len(doubtful), report(tokens, text)


def test_a_mark_follows_the_doubtful_word(mixed):
    for tokens, text in mixed:
        doubted = signed_words([token for token in tokens if not token.sure])
        for marked in re.findall(r"([\w']+)\(\?\)", text):
            word = plain_words(marked)[-1]
            assert any(
                is_form_of(word, lemma)
                or {word, lemma} <= NEGATIVE
                or PERSONS.get(word, 0) == PERSONS.get(lemma)
                for lemma in doubted
            ), report(tokens, text)


def test_a_head_shake_is_never_a_sure_positive():
    for tokens, text in messages(2, shake=0.2, doubt=0.1):
        shaken = any(token.head_shake for token in tokens)
        if not shaken:
            assert "[not?]" not in text, report(tokens, text)
        elif not (NEGATIVE - {"without"}) & set(signed_words(tokens)):
            assert "[not?]" in text, report(tokens, text)


def test_spelled_words_appear_as_spelled():
    for tokens, text in messages(3, spelling=0.3):
        spelled = Counter(token.label for token in tokens if token.kind is Kind.SPELLED)
        written = Counter(re.findall(r"[\w']+", text.upper().replace("'S", "")))
        assert spelled <= written, report(tokens, text)


def test_the_words_beside_an_unread_sign_stay_beside_it():
    for tokens, text in messages(4, unread=0.15):
        signed, written = signed_words(tokens), plain_words(text)
        sides = [
            [
                (words[at - 1 : at], words[at + 1 : at + 2])
                for at, w in enumerate(words)
                if w == UNREAD
            ]
            for words in ([PERSONS.get(w, w) for w in words] for words in (signed, written))
        ]
        assert sides[0] == sides[1], report(tokens, text)


def test_a_question_needs_a_question_word_or_a_modal(mixed):
    for tokens, text in mixed:
        if re.search(r"\?( |$)", text):
            labels = {token.label for token in tokens}
            assert labels & {*QUESTIONS, "CAN", "WILL", "SHOULD"}, report(tokens, text)


def test_any_text_as_a_label_gives_a_finished_sentence():
    rng = random.Random(5)
    pieces = [*"aI1 -_'’.,?!/\n\tßİяq", "me", "not", "don't", "name", "[?]", "(?)", "want"]
    for _ in range(2000):
        labels = [
            "".join(rng.choices(pieces, k=rng.randint(0, 3))) for _ in range(rng.randint(1, 5))
        ]
        tokens = [Token(rng.choice(list(Kind)), label.upper(), 0, 0, 1, True) for label in labels]
        text = compose(tokens, rng.choice(["ase", "ase", "rsl"]))
        if any(character.isalnum() for character in "".join(labels)):
            assert text.endswith((".", "?", "!")), report(tokens, text)
            assert "\n" not in text


def test_every_everyday_sign_keeps_its_content(datasets):
    vocabulary = (datasets / "signs/everyday.txt").read_text().splitlines()
    rng = random.Random(6)
    for gloss in vocabulary:
        for frame in (
            "_",
            "ME _",
            "ME WANT _",
            "YESTERDAY SHE _ ME",
            "2 _",
            "MY _ WHERE",
            "ME * _",
        ):
            filling = {"_": gloss, "*": rng.choice(vocabulary)}
            labels = [filling.get(slot, slot) for slot in frame.split()]
            tokens = [Token(Kind.SIGN, label, 0, 0, 1, True) for label in labels]
            assert_same_content(tokens, compose(tokens))
