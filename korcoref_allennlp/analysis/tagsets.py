"""Maps the tags that documents bring, in any letter case, to those of the built-in tools."""

from __future__ import annotations

import re

from korcoref_allennlp.document import InputError


def _table(own: str, **others: str) -> dict[str, str]:
    """Each of `own` maps to itself, and each name in `others` to its keyword."""
    mapped = {name: tag for tag, names in others.items() for name in names.split()}
    return mapped | {tag: tag for tag in own.split()}


_PARTS_OF_SPEECH = _table(
    "NNG NNP NNB NR NP VV VA VX VCP VCN MM MAG MAJ IC JKS JKC JKG JKO JKB JKV JKQ JX JC"
    " EP EF EC ETN ETM XPN XSN XSV XSA XSM XR SF SP SS SSO SSC SE SO SW SL SH SN SB UN"
    " W_URL W_EMAIL W_HASHTAG W_MENTION W_SERIAL W_EMOJI Z_CODA Z_SIOT"
    " USER0 USER1 USER2 USER3 USER4",
    NNG="NF NCN NCPA NCPS NCR",
    NNP="NAP NQ NQQ NQPA NQPB NQPC",
    NNB="NNBC NBN NBU NBS",
    NR="NNC NNO",
    NP="NPP NPD",
    VV="NV PVG PVD",
    VA="PAA PAD",
    VX="PX",
    VCP="JP",
    MM="MMA MMD MMN",
    MAG="MAD",
    IC="II",
    JKS="JCS",
    JKC="JCC",
    JKG="JCM",
    JKO="JCO",
    JKB="JKM JCA JCT",
    JKV="JKI JCV",
    JKQ="JCR",
    JX="JXC JXT JXF",
    JC="JCJ",
    EC="ECC ECS ECX",
    XPN="XP",
    XSM="XSB",
    SP="SC",
    SSC="SR",
    SW="SY SU SD",
    SL="F",
    UN="NA UNKNOWN",
)

_ETRI_RELATION = re.compile(r"(NP|VP|VNP|AP|DP|IP|X|L|R|Q)(?:_(SBJ|OBJ|MOD|AJT|CMP|CNJ|INT|PRN))?")
_UD_RELATIONS = _table(
    "",
    NP="COMPOUND FLAT APPOS NUMMOD CLF LIST VOCATIVE",
    NP_SBJ="NSUBJ DISLOCATED",
    NP_OBJ="OBJ DOBJ",
    NP_AJT="OBL IOBJ",
    NP_MOD="NMOD",
    NP_CNJ="CONJ",
    VP="ROOT ADVCL AUX XCOMP PARATAXIS",
    VP_SBJ="CSUBJ",
    VP_MOD="ACL AMOD",
    VP_CMP="CCOMP",
    VNP="COP",
    AP="ADVMOD CC",
    DP="DET",
    IP="DISCOURSE",
    X="CASE MARK PUNCT FIXED GOESWITH DEP",
)

_ENTITY_CLASSES = _table(
    "PS LC OG AF DT TI CV AM PT QT FD TR EV MT TM",
    PS="PER PERSON",
    LC="LCP LCG LOC LOCATION GPE",
    OG="OGG ORG ORGANIZATION ORGANISATION",
    AF="AFA AFW AFS ARTIFACT FAC FACILITY PRODUCT WORK_OF_ART",
    DT="DAT DATE DUR",
    TI="TIM TIME",
    CV="CVL CIVILIZATION LANGUAGE LAW NORP",
    AM="ANM ANIMAL",
    PT="PLT PLANT",
    QT="NUM NOH MNY PNT QUANTITY CARDINAL ORDINAL MONEY PERCENT",
    FD="FLD STUDY_FIELD",
    TR="THEORY",
    EV="EVT EVENT",
    MT="MAT MATERIAL",
    TM="TMI TMIG TMM TRM TERM",
)


def part_of_speech(tag: str) -> str:
    """Kiwi's tag for a Kiwi, Sejong, ETRI, NIKL, KLUE, MeCab or KAIST tag."""
    if tag == "sl":  # KAIST's opening bracket. In capitals it is Sejong's foreign word.
        return "SSO"
    name = re.sub(r"-[RI]$", "", tag.upper())
    if name not in _PARTS_OF_SPEECH:
        raise InputError(f"the part-of-speech tag {tag!r} is not a Sejong, Kiwi or KAIST tag")
    return _PARTS_OF_SPEECH[name]


def dependency_labels(label: str) -> tuple[str, ...]:
    """ETRI-style labels for an ETRI, NIKL or KLUE label or a UD relation, the nearest first."""
    name = label.upper()
    match = _ETRI_RELATION.fullmatch(_UD_RELATIONS.get(name.partition(":")[0], name))
    if match is None:
        raise InputError(f"the dependency label {label!r} is not an ETRI label or a UD relation")
    phrase, function = match.groups()
    kin = {"VNP": "VP", "X": "NP"}.get(phrase)
    alike = (f"{kin}_{function}",) if kin and function else ()
    return (match[0], *alike, phrase, "X")


def entity_class(label: str) -> str:
    """The coarse ETRI class of a type such as PS_NAME, LCP_CITY, PER or ORG."""
    name = label.upper()
    coarse = _ENTITY_CLASSES.get(name) or _ENTITY_CLASSES.get(name.partition("_")[0])
    if coarse is None:
        raise InputError(f"the entity type {label!r} belongs to none of ETRI's 15 classes")
    return coarse
