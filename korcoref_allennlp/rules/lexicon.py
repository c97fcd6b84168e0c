"""The word lists of the rules. Networks read the rules' answers, so these lists never change."""

from __future__ import annotations

from korcoref_allennlp.analysis import titles


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _by_kind(**kinds: str) -> dict[str, str]:
    return {word: kind for kind, listed in kinds.items() for word in listed.split()}


# Fused forms are listed, because a mention keeps their syllable whole.
PRONOUNS = _by_kind(
    speaker="나 내 난 날 저 제 전 절 소인 쇤네",
    we="우리 우린 우릴 우리들 저희 저희들",
    listener="너 네 넌 널 니 당신 자네 자넨 그대 임자 여보",
    listeners="너희 너희들 당신들 자네들 그대들 여러분",
    reflexive="자기 자신 본인 자기네 자기들 자신들",
    person="그 그녀 그이 그분 그자 그놈 그년 이분 이놈 이년 저놈 저이 저분 걔 걘 얘 얜 쟤 쟨",
    people="그들 그녀들 그네 그네들 그분들 그놈들 이들 저들 걔네 걔들 걔네들 얘네",
    thing="그것 이것 그거 이거 그건 이건 그게 이게 그걸 이걸 그것들 이것들",
    place="그곳 이곳 거기 여기 거긴 여긴",
    question="누구 무엇 어디 뭐",
)
PERSONAL_KINDS = words("speaker we listener listeners reflexive person people")
SURNAMES = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민"
DEMONSTRATIVES = words("이 그 저 해당")

MALE = words(
    """아버지 아버님 아빠 아비 아범 애비 부친 할아버지 할아범 조부 남편 지아비 서방 신랑 아들
    형 오빠 오라비 오라버니 아우 삼촌 숙부 아저씨 사위 장인 손자 소년 청년 총각 사내 사나이 남자
    남성 남학생 남동생 영감 첨지 생원 진사 주사 참봉 선달 초시 대감 나리 도련님 도령 선비 머슴
    옹 군 놈 녀석 놈팡이 왕 국왕 임금 왕자 황제 천황 신사"""
)
FEMALE = words(
    """어머니 어머님 엄마 어미 어멈 에미 모친 할머니 할멈 조모 노파 아내 처 부인 마누라 여편네
    색시 신부 새댁 딸 누나 누님 누이 언니 여동생 누이동생 고모 이모 숙모 아주머니 아줌마 며느리
    장모 손녀 소녀 처녀 아가씨 아씨 마님 마나님 계집 계집애 계집아이 계집년 여자 여성 여인 여학생
    여사 소사 과부 처형 태후 기생 첩 애첩 식모 유모 하녀 여왕 왕비 황후 공주 형수"""
)
GROUPS = words("부모 부부 내외 형제 자매 남매 모녀 부녀 식구 가족 일행 일동 군중 남녀")
TITLES, HONORIFICS = titles.OFFICES, titles.HONORIFICS
PEOPLE = (
    MALE
    | FEMALE
    | GROUPS
    | TITLES
    | words(
        """사람 주인 주인공 친구 동무 벗 동생 조카 자식 아이 애 아기 아가 어린애 어린아이 어린것
        젖먹이 어른 노인 늙은이 젊은이 양반 학생 선배 후배 스승 제자 손님 하인 애인 약혼자 범인
        도적 도둑 강도 거지 농군 농부 농민 어부 지주 마름 광부 마부 운전사 기사 직원 점원 상인 환자
        하나님 하느님 동서 상좌 나그네 사공 인부 직공
        인물 지배인 노승 벙어리 군수 방송인 모델 자녀 승객"""
    )
)
PERSON_SUFFIXES = ("꾼", "쟁이", "장이", "뱅이", "님")
# Titles that different words give to one person in a story.
KIN = _by_kind(
    father="아버지 아버님 아빠 아비 아범 애비 부친",
    mother="어머니 어머님 엄마 어미 에미 모친",
    wife="아내 처 마누라 여편네",
    elder_brother="형 형님",
    elder_sister="누나 누님",
    teacher="선생 선생님",
)

# The last noun of a name, by what the name stands for.
PLACES = words(
    """국 나라 국가 도시 마을 지역 지방 곳 섬 산 강 호수 바다 주 도 시 군 구 현 읍 면 동 리 항 역
    공화국 왕국 제국 반도 대륙 공원 광장 해협 산맥 거리 고장 수도 궁 궁궐 절 사찰 성"""
)
ORGANISATIONS = words(
    """회사 기업 업체 그룹 은행 전자 학교 대학 대학교 대학원 고등학교 중학교 팀 구단 클럽 단체 기관
    정부 위원회 협회 연맹 재단 당 정당 부 청 법원 병원 연구소 센터 교회 공사 군대 해군 육군 공군
    밴드 방송사 항공 왕조 가문 의회 총회 경찰서 박물관"""
)
_OTHER_ENDS = words(
    """전쟁 전투 대전 사건 혁명 운동 조약 협정 회의 대회 리그 올림픽 월드컵 컵 선수권 시대 시즌 법
    헌법 법칙 정책 상 선 철도 호 족 어 인 왕 천황 황제 세 강점기 경기장 공항 빌딩 FC"""
)
NAME_ENDS = PLACES | ORGANISATIONS | _OTHER_ENDS
COUNTRIES = _by_kind(
    대한민국="한국 남한",
    조선민주주의인민공화국="북한",
    중화인민공화국="중국",
    미합중국="미국",
    소비에트연방="소련",
)
# Nouns that name a relation, a time or a manner, and so no entity.
NOT_ENTITIES = words(
    """중 후 뒤 전 앞 옆 외 밖 안 속 위 밑 아래 이후 이전 다음 동안 사이 때문 쪽 당시 때 날 해 등
    경우 정도 가운데 결과 이상 이하 자체 자신 일부 대부분 최초 처음 현재 오늘 지금 말 일 수 것 측
    출신 소속 시절 관련 사용 이름 내 간 만큼 대신 반면 모두 하나 사실 최고 최대 전체 기준 대상"""
)
