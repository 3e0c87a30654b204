//! The calendars, and which of ICU4X's data belongs to each.

use icu_calendar::AnyCalendarKind;
use icu_datetime::provider::fields::FieldLength;
use icu_datetime::provider::names::*;
use icu_datetime::provider::packed_pattern::PackedPatterns;
use icu_datetime::provider::pattern::PatternItem;
use icu_datetime::provider::semantic_skeletons::*;
use icu_datetime::provider::{Baked, pattern::runtime};
use icu_provider::marker::ErasedMarker;
use icu_provider::{DataLocale, DataPayload};

use super::pattern::{Field, Item, Pattern};
use crate::data::load;
use crate::options::{Word, words};

words! {
    pub enum Calendar {
        Buddhist = "buddhist", Chinese = "chinese", Coptic = "coptic", Dangi = "dangi",
        AmeteAlem = "ethioaa", Ethiopic = "ethiopic", Gregorian = "gregory", Hebrew = "hebrew",
        Indian = "indian", IslamicCivil = "islamic-civil", IslamicTabular = "islamic-tbla",
        UmmAlQura = "islamic-umalqura", Iso = "iso8601", Japanese = "japanese", Persian = "persian",
        Roc = "roc",
    }
}

type Years = DataPayload<YearNamesV1>;
type Months = DataPayload<MonthNamesV1>;
type Patterns = DataPayload<ErasedMarker<PackedPatterns<'static>>>;

macro_rules! data_by_calendar {
    ($($calendar:pat => $years:ident $months:ident $patterns:ident,)*) => {
        impl Calendar {
            pub fn years(self, locale: &DataLocale, width: &str) -> Option<Years> {
                match self {
                    $($calendar => load::<$years>(&Baked, locale, width).map(DataPayload::cast),)*
                }
            }

            pub fn months(self, locale: &DataLocale, width: &str) -> Option<Months> {
                match self {
                    $($calendar => load::<$months>(&Baked, locale, width).map(DataPayload::cast),)*
                }
            }

            fn packed_patterns(self, locale: &DataLocale, fields: &str) -> Option<Patterns> {
                match self {
                    $($calendar => load::<$patterns>(&Baked, locale, fields).map(|it| it.cast()),)*
                }
            }
        }
    };
}

data_by_calendar! {
    Self::Buddhist =>
        DatetimeNamesYearBuddhistV1 DatetimeNamesMonthBuddhistV1 DatetimePatternsDateBuddhistV1,
    Self::Chinese =>
        DatetimeNamesYearChineseV1 DatetimeNamesMonthChineseV1 DatetimePatternsDateChineseV1,
    Self::Coptic =>
        DatetimeNamesYearCopticV1 DatetimeNamesMonthCopticV1 DatetimePatternsDateCopticV1,
    Self::Dangi =>
        DatetimeNamesYearDangiV1 DatetimeNamesMonthDangiV1 DatetimePatternsDateDangiV1,
    Self::AmeteAlem | Self::Ethiopic =>
        DatetimeNamesYearEthiopianV1 DatetimeNamesMonthEthiopianV1 DatetimePatternsDateEthiopianV1,
    Self::Gregorian | Self::Iso =>
        DatetimeNamesYearGregorianV1 DatetimeNamesMonthGregorianV1 DatetimePatternsDateGregorianV1,
    Self::Hebrew =>
        DatetimeNamesYearHebrewV1 DatetimeNamesMonthHebrewV1 DatetimePatternsDateHebrewV1,
    Self::Indian =>
        DatetimeNamesYearIndianV1 DatetimeNamesMonthIndianV1 DatetimePatternsDateIndianV1,
    Self::IslamicCivil | Self::IslamicTabular | Self::UmmAlQura =>
        DatetimeNamesYearHijriV1 DatetimeNamesMonthHijriV1 DatetimePatternsDateHijriV1,
    Self::Japanese =>
        DatetimeNamesYearJapaneseV1 DatetimeNamesMonthJapaneseV1 DatetimePatternsDateJapaneseV1,
    Self::Persian =>
        DatetimeNamesYearPersianV1 DatetimeNamesMonthPersianV1 DatetimePatternsDatePersianV1,
    Self::Roc =>
        DatetimeNamesYearRocV1 DatetimeNamesMonthRocV1 DatetimePatternsDateRocV1,
}

impl Calendar {
    /// The two that depend on sightings of the moon stand for one that can be computed.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "islamic" | "islamic-rgsa" => Some(Self::UmmAlQura),
            _ => Self::from_word(name),
        }
    }

    pub fn is_gregorian(self) -> bool {
        matches!(self, Self::Gregorian | Self::Iso)
    }

    /// Whether its years have names and no era.
    pub fn is_cyclic(self) -> bool {
        matches!(self, Self::Chinese | Self::Dangi)
    }

    pub fn kind(self) -> AnyCalendarKind {
        use AnyCalendarKind as Kind;
        match self {
            Self::Buddhist => Kind::Buddhist,
            Self::Chinese => Kind::Chinese,
            Self::Coptic => Kind::Coptic,
            Self::Dangi => Kind::Dangi,
            Self::AmeteAlem => Kind::EthiopianAmeteAlem,
            Self::Ethiopic => Kind::Ethiopian,
            Self::Gregorian | Self::Iso => Kind::Gregorian,
            Self::Hebrew => Kind::Hebrew,
            Self::Indian => Kind::Indian,
            Self::IslamicCivil => Kind::HijriTabularTypeIIFriday,
            Self::IslamicTabular => Kind::HijriTabularTypeIIThursday,
            Self::UmmAlQura => Kind::HijriUmmAlQura,
            Self::Japanese => Kind::Japanese,
            Self::Persian => Kind::Persian,
            Self::Roc => Kind::Roc,
        }
    }

    /// The long, medium and short pattern for some fields, which are named as ICU4X names them.
    pub fn patterns(
        self,
        locale: &DataLocale,
        fields: &str,
        with_era: bool,
    ) -> Option<[Pattern; 3]> {
        let packed = self.packed_patterns(locale, fields)?;
        let all = packed.get().to_builder();
        let by_length = all.variant1.filter(|_| with_era).unwrap_or(all.standard);
        Some([by_length.long, by_length.medium, by_length.short].map(|it| convert(it.other())))
    }
}

fn convert(source: &runtime::Pattern) -> Pattern {
    let mut pattern = Pattern::default();
    for item in source.items.iter() {
        let field = match item {
            PatternItem::Literal(character) => {
                pattern.push_character(character);
                continue;
            }
            PatternItem::Field(field) => field,
        };
        let (width, numerals) = match field.length {
            FieldLength::One => (1, None),
            FieldLength::Two => (2, None),
            FieldLength::Three => (3, None),
            FieldLength::Four => (4, None),
            FieldLength::Five => (5, None),
            FieldLength::Six => (6, None),
            FieldLength::NumericOverride(numerals) => (1, Some(numerals)),
        };
        let field = Field::new(char::from(field.symbol) as u8, width);
        (pattern.0).extend(field.map(|field| Item::Field(Field { numerals, ..field })));
    }
    pattern
}
