package infocap.client

import infocap.client.TouchEvent.Action
import kotlin.math.hypot

private const val TAP_DP = 10f
private const val TAP_MS = 100

/** Turns touch events into a [Trace]. Use it from one thread. */
public class TouchRecorder {
    private val recorded = mutableListOf<MutableList<Point>>()

    // By pointer id: an index changes between events, and an id is given out again after an up.
    private val down = mutableMapOf<Int, MutableList<Point>>()

    /** The gesture so far. */
    public val tracks: List<List<Point>> get() = recorded

    public val isTouching: Boolean get() = down.isNotEmpty()

    /** [density] is the display's pixels for each density-independent pixel. */
    public fun add(event: TouchEvent, density: Float) {
        require(density > 0) { "The display's density must be positive, not $density." }
        when (event.action) {
            Action.DOWN -> beginStroke(event)
            // With no finger down, this belongs to a touch that was discarded.
            Action.POINTER_DOWN -> if (isTouching) land(event.actionPointerId)
            Action.POINTER_CANCEL -> down.remove(event.actionPointerId)?.let(recorded::remove)
            Action.CANCEL -> discard()
            Action.MOVE, Action.UP -> Unit
        }
        event.pointerIds.forEachIndexed { index, id ->
            for (position in 0..event.historySize) {
                down[id]?.extend(event.sample(index, position), density)
            }
        }
        if (event.action == Action.UP) down.remove(event.actionPointerId)
    }

    /** The gesture, or null for nothing or a stray tap, which must not cost a try. Forgets it. */
    @JvmOverloads
    public fun finish(surface: Surface? = null): Trace? {
        val trace = if (isDrawing()) Trace(recorded.toList(), surface) else null
        discard()
        return trace
    }

    public fun discard() {
        recorded.clear()
        down.clear()
    }

    private fun isDrawing(): Boolean {
        val first = recorded.firstOrNull()?.first() ?: return false
        return recorded.flatten().any {
            it.timeMs - first.timeMs >= TAP_MS && hypot(it.x - first.x, it.y - first.y) >= TAP_DP
        }
    }

    private fun beginStroke(event: TouchEvent) {
        // An up may never have come. Its stroke is over, and after a pause so is its gesture.
        val lastSeenMs = down.values.maxOfOrNull { it.last().timeMs }
        if (lastSeenMs != null && event.sample(0, 0).timeMs - lastSeenMs > PAUSE_MS) discard()
        down.clear()
        land(event.actionPointerId)
    }

    private fun land(pointerId: Int) {
        down[pointerId] = mutableListOf<Point>().also(recorded::add)
    }

    private fun MutableList<Point>.extend(pixels: Point, density: Float) {
        val point = Point(pixels.timeMs, pixels.x / density, pixels.y / density, pixels.pressure)
        // A landing or a lift repeats the last sample of every finger.
        val last = lastOrNull()
        if (last?.timeMs != point.timeMs || last.x != point.x || last.y != point.y) add(point)
    }

    public companion object {
        /** With no finger down for this long, a gesture is complete. */
        public const val PAUSE_MS: Long = 1200
    }
}
