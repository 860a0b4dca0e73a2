//! The software that runs a step, and which of a cluster's configurations it reads.

/// What runs a step, as far as that decides where its clients get their settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Engine {
    /// Spark, which reads its own classifications and Hadoop's.
    Spark,
    /// Hive, which reads its own and Hadoop's.
    Hive,
    /// Hadoop's tools, and any jar or script of which no more is known.
    Hadoop,
    /// The AWS CLI, which reads none.
    AwsCli,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 4] = [Self::Spark, Self::Hive, Self::Hadoop, Self::AwsCli];

    /// The engine of the first command in `arguments`, which may be inside a shell's line.
    pub fn of_step(arguments: &[String]) -> Self {
        let mut words = arguments.iter().flat_map(|argument| argument.split_whitespace());
        let engine = words.find_map(|word| match word.rsplit('/').next()? {
            "spark-submit" | "spark-sql" | "spark-example" => Some(Self::Spark),
            "hive" | "hive-script" => Some(Self::Hive),
            "hadoop" | "hadoop-streaming" | "s3-dist-cp" => Some(Self::Hadoop),
            "aws" => Some(Self::AwsCli),
            _ => None,
        });
        engine.unwrap_or(Self::Hadoop)
    }

    /// The engine that a classification is for, unless it is for other software, such as Trino.
    pub fn of_classification(name: &str) -> Option<Self> {
        match name {
            "spark-defaults" | "spark-hive-site" => Some(Self::Spark),
            "hive-site" => Some(Self::Hive),
            "core-site" | "emrfs-site" => Some(Self::Hadoop),
            _ => None,
        }
    }

    /// The engines whose classifications this one reads. A later one's properties win.
    pub fn reads(self) -> &'static [Self] {
        match self {
            Self::Spark => &[Self::Hadoop, Self::Spark],
            Self::Hive => &[Self::Hadoop, Self::Hive],
            Self::Hadoop => &[Self::Hadoop],
            Self::AwsCli => &[],
        }
    }
}
