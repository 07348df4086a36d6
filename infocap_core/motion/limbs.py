"""Which limb a marker is on, from the names that the usual marker sets and skeletons give it."""

import re

from infocap_core.formats.column_names import words_of

LIMBS = ("head", "trunk", "left arm", "right arm", "left leg", "right leg", "other")

# How names start, once their side is taken off. The first part that fits wins.
_STARTS = {
    "head": "head hed fhd bhd temple eye ear nose jaw chin mouth skull face forehead ariel",
    "trunk": "root hips hipjoint hipcent pelv pel pv asi psi fwt bwt waist sacr vsac iliac buttock "
    "spine abdomen torso trunk chest thorax trx back bak bac lowerback upperback neck lowerneck "
    "upperneck clav collar stern strn xiph scap off shouldercent ij$ px$ [ctls]\\d+$",
    "arm": "sho shldr acrom arm upa uparm upperarm lowerarm forearm frm fra humer hu[oalp]$ bicep "
    "tricep elb radi ra[oalp]$ ulna wr hand hn[oalp]$ palm fin thumb index mid(dle)?(\\d|$) "
    "middlefinger ring pinky little clo$ cl[alp]$",
    "leg": "hip troch upleg upperleg lowerleg leg thi th\\d femur fe[oalp]$ kne tib ti[oalp]$ "
    "sh[ain] sh\\d sk\\d calf ank mall hee foo fo[alp]$ ft\\d midfoot mt\\d toe to[oalp]$ ball",
}
_PARTS = {part: re.compile(starts.replace(" ", "|")) for part, starts in _STARTS.items()}
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_FILLERS = {"joint", "type", "mixamorig", "bip01", "v", "top"}


def limb_of(marker: str) -> str:
    """One of `LIMBS`."""
    words = words_of(marker.rpartition(":")[2])
    while len(words) > 1 and words[0] in _FILLERS:
        del words[0]
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    name = "".join(word for word in words if word not in _SIDES)
    readings = [(side, name)]
    if side is None:  # as in "lfemur", "RKNE" and "lefthand"
        readings += [(_SIDES[s], name[len(s) :]) for s in _SIDES if name.startswith(s)]
    for side, name in readings:
        part = next((part for part, start in _PARTS.items() if start.match(name)), None)
        if part in ("head", "trunk"):
            return str(part)
        if part and side:
            return f"{side} {part}"
    return "trunk" if name == "hip" else "other"
