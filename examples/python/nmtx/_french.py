"""The letters that French spelling has at a gap, as in internal/guard/mend/french.go."""

from ._letters import has, starts_sentence

# Each matches a word in lower case, with _ for the gap. The first that matches holds.
RULES = [
    ("(^|[^aoué]|cho)_u|^_(il|cum|soph|strog|d[èéi]|no)|^f_t|^c_l[ai]|^ph_nix", "œ"),
    ("^(cur+iculum)?vit_$|^_quo$|^n_vus|^c_cum", "æ"),
    ("gu_s?$|[ao]_l(s|le|les)?$|^cano_s?$|^citro_n|^sa_ns$", "ë"),
    ("[aeoué]_([^aeiouyéè]|$)|a_(eu|en|a|è)", "ï"),
    ("^_t(re|res|es)$", "ê"),
    ("^_l(e|ot)s?$", "î"),
    ("^_a$", "ç"),
    ("^_(g[eé]e?|me|ne)s?$", "â"),
    ("^_(ve|res?)$", "è"),
    ("^_te[rz]?$", "ô"),
]


def french_letter(before: str, left: str, right: str, after: str) -> str:
    """Returns "" if no rule tells it. left and right are the rest of the gap's word, between before and after."""
    rest = left + right
    if not rest:
        # A quotation, or what follows a colon, may start with a capital too.
        starts = starts_sentence(before) or has('[:«"“]$', before.rstrip())
        return "À" if starts and after.startswith(" ") else ""
    for spelling, letter in RULES:
        if has(spelling, f"{left}_{right}".lower()):
            in_capitals = len(rest.encode()) > 1 and not has(r"\p{Ll}", rest)
            # Only œ and æ are missing in lower case at the start of a word.
            starts_with_capital = not left and (starts_sentence(before) or letter not in "œæ")
            return letter.upper() if in_capitals or starts_with_capital else letter
    return ""
