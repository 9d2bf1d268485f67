import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qastack.features.pair.contrasts import Contrast, capped, contrasts, guarded, tolerated_kinds

# Each line is a pair: {this|that} is what its two texts differ in. The rules were built on these.
CONTRASTS = {
    "negation": """
        I {want|do not want} to renew my subscription
        The parcel {was|was never} delivered to my address
        Why {can|can't} I log in from my phone?
        Why {can|can’t} I log in from my phone?
        Can I travel to Peru {with|without} a visa?
        The error {appears|does not appear} on the second try
        The server {starts|fails to start} after a reboot
        Ich {habe eine|habe keine} Rechnung erhalten
        Le colis {est|n'est pas} arrivé
        我{想|不想}续费
        メールが{届く|届かない}
        返品は{できます|できません}""",
    "opposite": """
        How do I {enable|disable} two-factor authentication?
        Should I take this tablet {before|after} meals?
        How do I {log in|sign out} on the web?
        Turn the alarm {on|off} remotely
        Is a degree {useful|useless}?
        How to {zip|unzip} a folder
        How to {serialize|deserialize} a date
        The {cheapest|costliest} seats
        Why does the price go {up|down}?
        如何{买|卖}股票""",
    "number": """
        The Lantern Keepers, Volume {1|2}
        Order #{100000|100001} has not arrived, where is my package?
        Why does the installer stop with error {0x80070005|0x80070057}?
        How do I upgrade from Postgres {14 to 15|9 to 10}?
        Is {5|50} mg of melatonin safe for a child?
        Is 5 {mg|mcg} of melatonin safe for a child?
        Disk usage above 90% on host db-prod-{03|11}
        Service the pump every {1.250|1.520} hours
        A table for {three|4} people
        Can I install Windows{| 11} on this?
        The call is at 5 {am|pm}
        Rent for one {week|month}
        第{十二|二十}章讲了什么""",
    "symbol": """
        How do I read a file in {C++|C#}?
        Best book for learning {C|C#}
        Who can receive blood of type {O+|O-}
        What does the {==|===} operator do?
        Galaxy {S24|S24+}
        What is the value of {5|5!}
        Store insulin at {-5|5} degrees?
        Store insulin at {−5|5} degrees?
        Is {x < y|x > y} here?
        What does {n++|n--} return?
        What does {a || b|a | b} return?""",
    "name": """
        Is {Austria|Australia} expensive?
        is {austria|australia} expensive
        how to back up {mysql|mssql}
        Redirect {http|https} requests
        iPhone {15|15 Pro} battery life
        Is hepatitis {A|B} curable?
        Running shoes, {black|red}""",
    "term": """
        How do I reset my {password|router}?
        How do I {export|rename} my calendar?
        how to configure {nginx|traefik}
        {北京|上海}明天的天气怎么样？""",
    "direction": """
        How do I convert {a string to an integer|an integer to a string}?
        Cheapest flights from {Oslo to Lisbon|Lisbon to Oslo}
        Flights {from Oslo to Lisbon|to Oslo from Lisbon}
        I prefer {tea instead of coffee|coffee instead of tea}
        Do {owls eat snakes|snakes eat owls}?
        What is {7 - 3|3 - 7}?
        {北京到南京|南京到北京}的火车
        {京都から奈良|奈良から京都}までの電車""",
}
SAME = """
    Wait {5|five} days
    A loan of {1,000|1000} or {2.5 million|2,500,000}
    A loan of {10 000|10k}
    A loan of {one hundred and five|105}
    Take {5mg|5 milligrams} daily
    Due on {2024-03-05|5 March 2024}
    It is {-5|minus 5} outside
    我有{二十五|25}个
    I {can't|am unable to} print
    The lift {doesn't work|is broken}
    The ladder is {not stable|unstable}
    {Can't log in|Login fails} with error 500
    Flights {from Oslo to Lisbon|to Lisbon from Oslo}
    {Vim vs Emacs|Emacs vs Vim}
    The difference between {tea and coffee|coffee and tea}
    {Owls eat snakes|Snakes are eaten by owls}
    How do I {learn Python|lern Pyhton}?
    Is {Australia|Austrlia} expensive?
    How do I {fix|mend} a {bike|bicycle}?
    What is the quickest way to {shed pounds|lose weight}?
    My {e-mail|email} bounces
    Jobs in {the US|America}
    I love version {5!|5}
    这个{是不是|是}真的
    {How do I reset my password?|Where is the nearest bakery that opens on a Sunday?}
    {|Is it not 5?}"""
STORY = " ".join(f"The worker then copies the {part} and checks its size." for part in ["index", "log", "cache"] * 60)


def pair(line):
    line = line.strip().replace("||", "\0").replace(" | ", "\1")
    texts = (re.sub(r"\{([^|}]*)\|([^}]*)\}", rf"\{side}", line) for side in (1, 2))
    return tuple(text.replace("\0", "||").replace("\1", " | ") for text in texts)


def columns(pairs):
    return [pa.array(side, pa.string()) for side in zip(*pairs, strict=True)]


def kinds_of(one, other):
    return Contrast(int(contrasts(*columns([(one, other)]))[0])).names


@pytest.mark.parametrize("kind", CONTRASTS)
def test_each_contrast_is_found_and_is_certain(kind):
    pairs = [pair(line) for line in CONTRASTS[kind].splitlines()[1:]]
    assert {texts: found for texts in pairs if (found := kinds_of(*texts)) != [kind]} == {}


def test_paraphrases_typos_and_unrelated_texts_have_none():
    pairs = [pair(line) for line in SAME.splitlines()[1:]]
    assert {texts: found for texts in pairs if (found := kinds_of(*texts))} == {}


def test_one_change_in_a_long_text_counts_but_two_logs_of_one_fault_do_not():
    assert kinds_of(*pair(f"{STORY} Order {{4711|4712}} failed. {STORY}")) == ["number"]
    assert kinds_of(*pair(f"{STORY} It does {{|not}} retry. {STORY}")) == ["negation"]
    logs = [" ".join(f"at frame line {line}" for line in range(start, start + 10)) for start in (100, 200)]
    assert kinds_of(STORY + logs[0], STORY + logs[1]) == []


WORDS = st.sampled_from(" ".join([*CONTRASTS.values(), SAME]).translate(str.maketrans("{|}", "   ")).split())
TEXTS = st.lists(WORDS | st.text(max_size=4), max_size=6).map(" ".join)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(TEXTS, st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4))
def test_a_pair_has_one_answer_in_either_order_and_any_batch(opening, endings):
    pairs = [(f"{opening} {one}", f"{opening} {other}") for one, other in endings]
    first, second = columns(pairs)
    alone = [contrasts(*columns([texts]))[0] for texts in pairs]
    assert contrasts(first, second).tolist() == contrasts(second, first).tolist() == alone
    assert not contrasts(first, first).any()


def test_any_number_is_itself_however_its_thousands_are_parted():
    for number in np.random.default_rng(0).integers(1000, 10**9, 50).tolist():
        for mark in ",.'":
            written = f"{number:,}".replace(",", mark)
            assert kinds_of(f"We paid {written} for it", f"We paid {number} for it") == []
            assert kinds_of(f"We paid {written} for it", f"We paid {number + 1} for it") == ["number"]


def alerts(count):
    return [(f"Disk full on host {number}", f"Disk full on host {number + 1000}") for number in range(count)]


@pytest.mark.parametrize(
    ("same", "different", "paraphrases", "expected"),
    [
        (0, 0, 3, []),
        (2, 0, 0, []),
        (8, 0, 0, ["number"]),
        (40, 5, 100, ["number"]),
        (30, 40, 0, []),
        # Duplicates only, of which a few in a hundred are mistakes.
        (12, 0, 400, []),
    ],
)
def test_a_kind_is_tolerated_only_when_the_labels_clearly_say_so(same, different, paraphrases, expected):
    pairs = alerts(same + different) + [("How do I fix a bike?", "How can I repair a bike?")] * paraphrases
    labels = np.repeat([1, 0, 1], [same, different, paraphrases])
    assert tolerated_kinds(*columns(pairs), labels) == expected


def test_a_model_that_tells_swapped_terms_apart_is_left_to_do_so_but_not_numbers():
    pairs = [("How do I reset my password?", "How do I reset my router?")] * 60 + alerts(60)
    labels = np.tile(np.repeat([1, 0], [20, 40]), 2)
    assert tolerated_kinds(*columns(pairs), labels) == []
    assert tolerated_kinds(*columns(pairs), labels, labels * 0.9) == ["term"]


def test_a_cap_keeps_the_order_and_touches_only_contrasts_that_are_not_tolerated():
    probabilities = np.linspace(0, 1, 101, dtype=np.float32)
    number, reworded = Contrast.NUMBER, Contrast.REWORDED
    for kind, tolerated, is_held in [
        (0, [], False),
        (number, [], True),
        (number, ["number"], False),
        (number | Contrast.NEGATION, ["number"], True),
        (number, ["reworded"], True),
        (number | reworded, [], True),
        (number | reworded, ["number"], False),
        (number | reworded, ["reworded"], False),
    ]:
        found = capped(probabilities, np.full(101, kind, np.uint8), tolerated)
        assert found.dtype == np.float32 and (np.diff(found) > 0).all()
        assert found.max() < 0.495 if is_held else np.array_equal(found, probabilities)


def test_guarding_is_capping_by_the_pairs_contrasts():
    first, second = columns([*alerts(3), ("Is it safe?", "is it safe")])
    probabilities = np.array([0.1, 0.48, 0.99, 0.99])
    assert guarded(probabilities, first, second).tolist() == capped(probabilities, contrasts(first, second)).tolist()
    assert len(guarded(probabilities[:0], first[:0], second[:0])) == 0
