"""The closed word lists that rewriting relies on."""

from __future__ import annotations

import re


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


TIME_REFERENCE = re.compile("(?!이[해달]$)(?:이|그|(?:그 ?)?같은) ?[날해달때땐]")
DATE = re.compile(r"\d ?(?:년|월|일|시|분|세기|년대)$|[요생]일$|날$")
THIRD_PERSON = _words(
    """그 그녀 그들 그녀들 그네 그네들 그이 그분 그분들 그자 그자들 그놈 그놈들 그년 그녀석 그애
    이 이들 이분 이분들 저들 저분 저분들 저놈 저놈들 저년 저이
    걔 걔들 걔네 걔네들 얘 얘들 얘네 얘네들 쟤 쟤들 쟤네 쟤네들
    그것 그것들 그거 이것 이것들 이거 저것 저것들 저거 요것 요거
    그곳 이곳 저곳 거기 여기 저기"""
)
# A syllable that holds a pronoun's end and the consonant that begins its particle.
FUSED = {
    **dict.fromkeys(_words("그건 이건 저건 걘 얜 쟨 거긴 여긴 저긴 그땐 이땐 걔넨"), "ㄴ"),
    **dict.fromkeys(_words("그걸 이걸 저걸 요걸 걜 얠 쟬 거길 여길 저길 그녈 걔넬"), "ㄹ"),
    **dict.fromkeys(_words("그겁 이겁 저겁 거깁 여깁"), "ㅂ"),
    **dict.fromkeys(_words("그게 이게 저게 요게"), "ㅣ"),
}
PLACE_PRONOUNS = _words("거기 여기 저기")

# Speakers, listeners and reflexives stay in the text, and name nobody.
PERSONAL = _words(
    """내 네 제 니 이놈 이놈들 이년
    나 저 너 우리 저희 너희 우리들 저희들 너희들 당신 당신들 자네 자네들 그대 그대들 여러분
    자기 자기들 자기네 자신 자신들 스스로 본인 서로 여보 임자 댁 소인 누구 무엇"""
)
# After 이 these mean the speaker or the listener: 이 몸, 이 자식.
ADDRESSES = _words("몸 놈 년 자식 녀석 새끼")

DETERMINERS = _words("이 그 저 요 해당")
# Other words as often as determiners, so these count only where they are tagged as one.
FORMAL_DETERMINERS = _words("본 동")
# 같은 학교 often means "as each other", but these point back.
SAME_BODY = frozenset(f"같은 {noun}" for noun in _words("당 회사 대학 병원 팀 구단 법원"))
INDEFINITES = _words("한 어느 어떤 웬")
# After a demonstrative these name a relation to the entity, not the entity.
RELATIONS = _words("중 후 뒤 전 앞 옆 외 밖 안 속 위 밑 아래 이후 이전 다음 동안 사이 때문 쪽 같")
# Words that show a bare 그 or 이들 before them to be a pronoun, and no determiner.
AFTER_PRONOUN = (
    "자신",
    "스스로",
    "역시",
    "또한",
    "혼자",
    "본인",
    "같은",
    "없이",
    "중 ",
    "가운데",
    "모두",
)

FORMER = _words("전 신임 고")
# A word that ends in one of these, and is longer, names an organisation.
ORGANISATIONS = ("은행", "전자", "그룹", "대학교", "증권", "건설", "항공", "일보", "재단", "제약")
# Kiwi tags some personal names that it has not seen as common nouns.
GIVEN_NAME_SYLLABLES = (
    "민서지현준도윤우예하은수영진호희철연아유재승태혜경숙순훈빈린율채나솔규혁찬미주성"
)
