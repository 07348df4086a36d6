package infocap.android

import android.content.Context
import android.graphics.Canvas
import android.graphics.Paint
import android.os.SystemClock
import android.util.AttributeSet
import android.view.MotionEvent
import android.view.View
import infocap.client.Surface
import infocap.client.TouchRecorder
import infocap.client.Trace

private const val FADE_MS = 600L
private const val INK_WIDTH_DP = 4f

/** A pad to draw a gesture on. Its ink fades, so that an onlooker never sees the whole. */
public class GestureView @JvmOverloads constructor(context: Context, attrs: AttributeSet? = null) :
    View(context, attrs) {
    /** Called on the main thread, once no finger has been down for [TouchRecorder.PAUSE_MS]. */
    public var onGesture: (Trace) -> Unit = {}

    /** The default shows on light and on dark. */
    public var inkColor: Int = 0xFF3D7BF5.toInt()

    private val recorder = TouchRecorder()
    private val deliver = Runnable {
        recorder.finish(Surface(width / density, height / density))?.let(onGesture)
    }
    private val density get() = resources.displayMetrics.density
    private val ink = Paint(Paint.ANTI_ALIAS_FLAG).apply { strokeCap = Paint.Cap.ROUND }

    init {
        filterTouchesWhenObscured = true // another app's overlay could be tracing the gesture
    }

    /** Forgets what has been drawn so far. */
    public fun clear() {
        removeCallbacks(deliver)
        recorder.discard()
        invalidate()
    }

    override fun onTouchEvent(event: MotionEvent): Boolean {
        val touch = event.asTouchEvent()
        if (touch == null || !isEnabled) return false
        parent?.requestDisallowInterceptTouchEvent(true) // or a scrolling parent takes the stroke
        removeCallbacks(deliver)
        recorder.add(touch, density)
        if (!recorder.isTouching) postDelayed(deliver, TouchRecorder.PAUSE_MS)
        invalidate()
        return true
    }

    override fun onDraw(canvas: Canvas) {
        val scale = density
        val fadedMs = SystemClock.uptimeMillis() - FADE_MS
        ink.color = inkColor
        ink.strokeWidth = INK_WIDTH_DP * scale
        for (track in recorder.tracks) {
            val firstWet = track.indexOfLast { it.timeMs <= fadedMs } + 1
            for (index in firstWet until track.size) {
                val from = track[maxOf(index - 1, 0)]
                val to = track[index]
                ink.alpha = (255 * (to.timeMs - fadedMs) / FADE_MS).toInt().coerceAtMost(255)
                canvas.drawLine(from.x * scale, from.y * scale, to.x * scale, to.y * scale, ink)
            }
        }
        if (recorder.tracks.any { it.last().timeMs > fadedMs }) postInvalidateOnAnimation()
    }

    override fun setEnabled(enabled: Boolean) {
        super.setEnabled(enabled)
        if (!enabled) clear()
    }

    // Strokes from before and after a resize or a rotation do not fit together.
    override fun onSizeChanged(width: Int, height: Int, oldWidth: Int, oldHeight: Int): Unit =
        clear()

    override fun onDetachedFromWindow() {
        clear()
        super.onDetachedFromWindow()
    }
}
