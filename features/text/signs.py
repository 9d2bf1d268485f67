"""Signs of spam and abuse that need no training: links, addresses, prices, shouting and rude words."""

import numpy as np
import pyarrow.compute as pc

from ..core.columns import Numbers, ratio
from ..core.texts import State
from .rows import SingleTexts
from .surface import counts_of

# Whole tokens of the `clean` view, in English.
_WORDS = {
    "swearing": """fuck fucks fucked fucking fuckin fucker fuckers motherfucker fck fuk wtf stfu shit shits shite shitty
        bullshit crap crappy damn damned dammit goddamn hell piss pissed ass arse asses bloody freaking frigging screw
        screwed suck sucks sucked bollocks bugger""",
    "insults": """idiot idiots idiotic idiocy stupid stupidity dumb dumbass moron morons moronic imbecile fool fools
        foolish loser losers pathetic jerk jerks asshole assholes arsehole jackass bastard bastards bitch bitches cunt
        dick dickhead douche douchebag prick twat wanker scum trash garbage retard retarded retards ignorant liar liars
        hypocrite hypocrites coward disgusting ugly worthless incompetent arrogant clueless lunatic insane troll trolls
        whore slut racist racists bigot nazi nazis fascist ridiculous silly shut""",
    "sexual": "sex sexy porn penis cock vagina pussy boobs tits anal nude naked horny masturbate rape incest",
    "violence": "kill killed killing die murder shoot stab burn destroy hate hates hang punch",
    "addressing": "you your yours yourself u ur",
}
_MARKS = {"exclamations": "!", "prices": "$ € £ ¥ ₹ %"}
_LINK = r"(?i)https?://\S+|www\.\S+|\w\.(?:com|net|org|info|biz|io|ly|ru|cn|xyz|top|co\.uk)\b"
_PHONE = r"(?:\d[ -]?){8,}"


def apply(state: State, rows: SingleTexts) -> Numbers:
    counts, raw, tokens = counts_of(rows.texts), rows.texts.array("raw"), rows.texts.tokens("clean")
    signs = {f"{name}_share": ratio(counts[name], counts["characters"]) for name in ("capitals", "digits")}
    signs |= {name: tokens.sum(tokens.among(words)) for name, words in (_WORDS | _MARKS).items()}
    signs["links"] = pc.count_substring_regex(raw, _LINK).to_numpy()
    signs["phone_numbers"] = pc.count_substring_regex(raw, _PHONE).to_numpy()
    # Logarithms, since the tenth link says less than the first.
    return {name: np.log1p(values.astype(np.float32)) for name, values in (counts | signs).items()}
