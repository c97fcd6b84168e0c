"""The closed word lists that rewriting relies on."""

from __future__ import annotations


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


TIME_PRONOUNS = _words("그때 이때 그날 이날 그해 그땐 이땐")
THIRD_PERSON = _words(
    """그 그녀 그들 그녀들 그네 그네들 그이 그분 그분들 그자 그자들 그놈 그놈들 그년 그녀석 그애
    이 이들 이분 이분들 저들 저분 저분들 저놈 저놈들 저년 저이
    걔 걔들 걔네 걔네들 얘 얘들 얘네 얘네들 쟤 쟤들 쟤네 쟤네들
    그것 그것들 그거 이것 이것들 이거 저것 저것들 저거 요것 요거
    그곳 이곳 저곳 거기 여기 저기 그때 이때 그날 이날 그해"""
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
INDEFINITES = _words("한 어느 어떤 웬")
# After a demonstrative these name a relation to the entity, not the entity.
RELATIONS = _words("중 후 뒤 전 앞 옆 외 밖 안 속 위 밑 아래 이후 이전 다음 동안 사이 때문 쪽 같")
# Words that show a bare 그 before them to be "he" and not "that".
AFTER_PRONOUN = ("자신", "스스로", "역시", "또한", "혼자", "본인", "같은", "없이")

TITLES = _words(
    """씨 군 양 옹 여사 선생 교수 박사 총장 교장 교사 학생 선배 후배 기자 작가 소설가 시인 화가
    가수 배우 감독 선수 코치 의사 간호사 변호사 판사 검사 형사 목사 신부 스님 사장 회장 대표
    이사 부장 과장 팀장 대리 실장 원장 의원 시장 장관 총리 대통령 주석 위원장 왕 국왕 여왕 황제
    왕자 공주 장군 제독 정치인 학자 과학자 수학자 철학자 작곡가 영감 첨지 서방 진사 참봉 주사
    주인 친구 동생 형 누나 언니 오빠 아들 딸 아내 남편 아버지 어머니 할아버지 할머니 아저씨
    아주머니 삼촌 이모 고모
    제자 스승 동료 조카 손자 손녀 사위 며느리 부인 장남 장녀 막내 기업인 경찰관 운전사"""
)
# A word that ends in one of these, and is longer, names an organisation.
ORGANISATIONS = ("은행", "전자", "그룹", "대학교", "증권", "건설", "항공", "일보", "재단", "제약")
# Kiwi tags some personal names that it has not seen as common nouns.
SURNAMES = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민"
GIVEN_NAME_SYLLABLES = (
    "민서지현준도윤우예하은수영진호희철연아유재승태혜경숙순훈빈린율채나솔규혁찬미주성"
)
