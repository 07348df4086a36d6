package infocap.client

/** One sample of a contact, in density-independent pixels. */
public class Point(
    public val timeMs: Long,
    public val x: Float,
    public val y: Float,
    public val pressure: Float,
)

/** The size of the pad, in density-independent pixels. It lets a gesture move to another screen. */
public data class Surface(val width: Float, val height: Float)

/** One gesture: a track for each contact. It is a secret, so `toString` shows none of it. */
public class Trace @JvmOverloads constructor(
    public val tracks: List<List<Point>>,
    public val surface: Surface? = null,
) {
    /** Times count from the first touch, so that the phone's uptime stays on the phone. */
    internal fun toDocument(): Map<String, Any> {
        val startMs = tracks.flatten().minOfOrNull { it.timeMs } ?: 0
        val columns = tracks.map { track ->
            mapOf(
                "t" to track.map { it.timeMs - startMs },
                "x" to track.map { it.x },
                "y" to track.map { it.y },
                "pressure" to track.map { it.pressure },
            )
        }
        return buildMap {
            put("sensor", "touch")
            put("tracks", columns)
            surface?.run { put("surface", mapOf("width" to width, "height" to height)) }
        }
    }
}
