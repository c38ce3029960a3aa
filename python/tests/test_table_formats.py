"""Delta and Iceberg tables give Spark's answers. Spark fetches both from Maven Central."""

import tempfile
import unittest
from pathlib import Path

import bellows
from pyspark.sql import SparkSession

SETTINGS = {
    "spark.jars.packages": "io.delta:delta-spark_4.1_2.13:4.4.1,org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.ice.type": "hadoop",
    "spark.databricks.delta.snapshotPartitions": 1,
    "spark.sql.shuffle.partitions": 2,
    "spark.ui.enabled": False,
}
# By default Ivy looks in Maven's local folder, and gives up on a POM that is there without its jar.
IVY = '<ivysettings><settings defaultResolver="central"/><resolvers><ibiblio name="central" m2compatible="true"/></resolvers></ivysettings>'
ROWS = "SELECT id, 'n' || id % 7 name, int(id % 3) part FROM range({}, {}, 1, 2)"
CHANGES = [
    "DELETE FROM {} WHERE id % 10 = 1",
    "UPDATE {} SET name = upper(name) WHERE id % 10 = 2",
    "ALTER TABLE {} ADD COLUMN extra double",
    (
        f"MERGE INTO {{}} t USING ({ROWS.format(900, 1100)}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET extra = s.id "
        "WHEN NOT MATCHED THEN INSERT (id, name, part, extra) VALUES (s.id, s.name, s.part, -1)"
    ),
]
TOTALS = "SELECT part, {}, count(*), sum(id), sum(extra) FROM {} WHERE id > 4 GROUP BY 1, 2 ORDER BY 1, 2"


def expected():
    """What TOTALS gives after CHANGES."""
    totals = {}
    for number in range(5, 1100):
        kept = number < 1000 and number % 10 != 1
        if kept or number >= 900:
            name = f"{'N' if kept and number % 10 == 2 else 'n'}{number % 7}"
            totals.setdefault((number % 3, name), []).append(
                (number, None if number < 900 else number if kept else -1)
            )
    return [
        (
            *key,
            len(rows),
            sum(row[0] for row in rows),
            sum(extras) if (extras := [row[1] for row in rows if row[1]]) else None,
        )
        for key, rows in sorted(totals.items())
    ]


class TableFormatsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        Path(folder.name, "ivy.xml").write_text(IVY)
        places = {
            "spark.jars.ivySettings": f"{folder.name}/ivy.xml",
            "spark.sql.warehouse.dir": folder.name,
            "spark.sql.catalog.ice.warehouse": f"{folder.name}/ice",
        }
        cls.spark = bellows.enable(
            SparkSession.builder.master("local[2]").config(map=SETTINGS | places)
        ).getOrCreate()
        cls.addClassCleanup(cls.spark.stop)

    def change(self, table, kind, properties):
        """Gives the plan of a query over the table as it then is."""
        self.spark.sql(
            f"CREATE TABLE {table} USING {kind} PARTITIONED BY (part) TBLPROPERTIES ({properties}) AS {ROWS.format(0, 1000)}"
        )
        for change in CHANGES:
            self.spark.sql(change.format(table))
        renames = kind == "iceberg" or "columnMapping" in properties
        if renames:
            self.spark.sql(f"ALTER TABLE {table} RENAME COLUMN name TO label")
        totals = self.spark.sql(TOTALS.format("label" if renames else "name", table))
        self.assertEqual([tuple(row) for row in totals.collect()], expected())
        first = (
            0
            if kind == "delta"
            else self.spark.sql(
                f"SELECT snapshot_id FROM {table}.snapshots WHERE parent_id IS NULL"
            ).first()[0]
        )
        self.assertEqual(
            self.spark.sql(
                f"SELECT sum(id) FROM {table} VERSION AS OF {first} WHERE name LIKE 'n%'"
            ).first()[0],
            499500,
        )
        plan = totals._jdf.queryExecution().executedPlan().toString()
        self.assertIn("BellowsHashAggregate", plan)
        return plan

    def test_plain_delta_goes_through_our_reader(self):
        self.assertIn(
            "BellowsScan",
            self.change("plain", "delta", "'delta.enableDeletionVectors' = false"),
        )

    def test_delta_with_deletion_vectors(self):
        self.assertNotIn(
            "BellowsScan",
            self.change("vectors", "delta", "'delta.enableDeletionVectors' = true"),
        )

    def test_delta_with_mapped_columns(self):
        self.assertNotIn(
            "BellowsScan",
            self.change("mapped", "delta", "'delta.columnMapping.mode' = 'name'"),
        )

    def test_iceberg_with_delete_files(self):
        modes = ", ".join(
            f"'write.{change}.mode' = 'merge-on-read'"
            for change in ("delete", "update", "merge")
        )
        self.change("ice.db.rows", "iceberg", modes)

    def iceberg_scans(self, query):
        """Checks the answer, and gives how many scans are ours."""
        self.spark.conf.set("spark.bellows.enabled", False)
        stock = self.spark.sql(query).collect()
        self.spark.conf.set("spark.bellows.enabled", True)
        ours = self.spark.sql(query)
        self.assertCountEqual(ours.collect(), stock)
        self.assertTrue(stock)
        plan = ours._jdf.queryExecution().executedPlan().toString()
        return plan.count("BellowsScan")

    def test_iceberg_goes_through_our_reader_where_names_tell_columns(self):
        rows = (
            "SELECT id, int(id % 3) part, 'é' || nullif(id % 5, 1) name, decimal(id / 7) narrow, CAST(id / 7 AS decimal(30, 9)) wide, "
            "date'1500-02-20' + int(id) day, timestamp'1500-02-20' + make_dt_interval(int(id)) moment, "
            "timestamp_ntz'2020-01-01 01:00' local, float(id) single, id > 5 flag, binary(string(id)) bytes FROM range(50)"
        )
        self.spark.sql(
            f"CREATE TABLE ice.db.plain USING iceberg PARTITIONED BY (part, bucket(2, id)) AS {rows}"
        )
        self.spark.sql("ALTER TABLE ice.db.plain ADD COLUMN extra int")
        for query in (
            "SELECT * FROM ice.db.plain",
            "SELECT id FROM ice.db.plain WHERE part = 1",
            "SELECT 1 FROM ice.db.plain WHERE part < 2 AND day > '1500-03-05'",
            "SELECT id FROM range(9) WHERE id IN (SELECT max(id) % 9 FROM ice.db.plain WHERE flag)",
        ):
            self.assertTrue(self.iceberg_scans(query), query)
        self.assertFalse(self.iceberg_scans("SELECT id, _pos FROM ice.db.plain"))
        for change, column in (
            (["DROP COLUMN name", "ADD COLUMN name string"], "name"),
            (["RENAME COLUMN single TO other"], "other"),
            (["ALTER COLUMN narrow TYPE decimal(20, 0)"], "narrow"),
        ):
            for step in change:
                self.spark.sql(f"ALTER TABLE ice.db.plain {step}")
            self.assertFalse(self.iceberg_scans(f"SELECT {column} FROM ice.db.plain"))
        self.spark.sql("DELETE FROM ice.db.plain WHERE id % 4 = 1")
        self.assertTrue(self.iceberg_scans("SELECT id FROM ice.db.plain"))
        self.spark.sql(
            "ALTER TABLE ice.db.plain SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
        )
        self.spark.sql("DELETE FROM ice.db.plain WHERE id % 4 = 2")
        self.assertFalse(self.iceberg_scans("SELECT id FROM ice.db.plain"))

    def test_iceberg_columns_are_found_after_their_old_names_are_forgotten(self):
        for statement in (
            "CREATE TABLE ice.db.cleaned USING iceberg AS SELECT id old FROM range(5)",
            "ALTER TABLE ice.db.cleaned RENAME COLUMN old TO new",
            "INSERT INTO ice.db.cleaned VALUES (7)",
            "CALL ice.system.expire_snapshots('db.cleaned', timestamp'2999-01-01', clean_expired_metadata => true)",
        ):
            self.spark.sql(statement)
        self.assertFalse(
            self.iceberg_scans("SELECT new FROM ice.db.cleaned WHERE new > 1")
        )
