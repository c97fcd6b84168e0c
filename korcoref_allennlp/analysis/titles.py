"""Words that follow a personal name. Features read these lists, so add to `ALL` alone."""

from __future__ import annotations

import re


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Read by the sieves, and so by every version of the features.
OFFICES = _words(
    """씨 양 선생 교수 박사 교장 총장 교사 기자 작가 시인 화가 가수 배우 감독 선수 코치 의사
    간호사 변호사 판사 검사 형사 순사 경관 목사 장로 스님 사장 회장 부회장 대표 전무 상무 부장
    과장 팀장 실장 국장 소장 원장 청장 의원 장관 차관 총리 대통령 주석 위원장 위원 대변인 비서
    장군 제독 연구원 아나운서 개그맨 앵커 투수 포수 공격수 수비수 미드필더 골키퍼 소설가 관장
    구청장 후보"""
)
HONORIFICS = OFFICES | _words(
    """군 옹 여사 서방 첨지 생원 진사 주사 참봉 선달 초시 소사 영감 님 선생님"""
)

# Read by version 2. An office may also end a longer word, as in 원내대표 and 보건복지부장관.
_FURTHER = _words(
    """시장 군수 지사 교육감 의장 총재 수석 이사 이사장 대리 차장 본부장 센터장 단장 처장 서장 행장
    학장 사령관 총비서 비서관 보좌관 사무관 주무관 후보자 당선인 당선자 대사 특사 신부 주교 추기경
    고문 부사장 간사 경위 경감 경사 경장 순경 소방관 병장 상병 일병 이병 대위 중위 소위 중사
    하사 소령 중령 대령 대장 중장 이장 노무사 회계사 약사 평론가 활동가 매니저 디자이너 PD
    CEO"""
)
_OFFICE = re.compile(
    "(?:{})$".format("|".join(sorted(t for t in HONORIFICS | _FURTHER if len(t) > 1)))
)
# The surnames of nearly everyone in Korea.
SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민"
    "나진지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용봉"
)


def is_office(word: str) -> bool:
    return word in ("씨", "군", "양", "옹") or bool(_OFFICE.search(word.removesuffix("님")))


# Read by the rewriter: also the roles and the kin that stand beside a name.
_ROLES = _words(
    """학생 선배 후배 왕 국왕 여왕 황제 왕자 공주 정치인 학자 과학자 수학자 철학자 작곡가 주인
    친구 동생 형 누나 언니 오빠 아들 딸 아내 남편 아버지 어머니 할아버지 할머니 아저씨
    아주머니 삼촌 이모 고모 제자 스승 동료 조카 손자 손녀 사위 며느리 부인 장남 장녀 막내
    기업인 경찰관 운전사"""
)
ALL = HONORIFICS | _FURTHER | _ROLES
