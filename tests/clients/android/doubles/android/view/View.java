package android.view;

import android.content.Context;
import android.content.res.Resources;
import android.graphics.Canvas;
import android.util.AttributeSet;
import phone.MainThread;

public class View {
    public interface OnClickListener {
        void onClick(View view);
    }

    ViewParent parent;
    private final Context context;
    private boolean enabled = true, filtersTouches, fitsSystemWindows;
    private CharSequence description;
    private OnClickListener listener;

    public View(Context context, AttributeSet attrs) { this.context = context; }
    public Resources getResources() { return context.getResources(); }
    public final ViewParent getParent() { return parent; }
    public final int getWidth() { return 1080; }
    public final int getHeight() { return 720; }
    public boolean isEnabled() { return enabled; }
    public void setEnabled(boolean enabled) { this.enabled = enabled; }
    public boolean getFilterTouchesWhenObscured() { return filtersTouches; }
    public void setFilterTouchesWhenObscured(boolean enabled) { filtersTouches = enabled; }
    public boolean getFitsSystemWindows() { return fitsSystemWindows; }
    public void setFitsSystemWindows(boolean fits) { fitsSystemWindows = fits; }
    public CharSequence getContentDescription() { return description; }
    public void setContentDescription(CharSequence text) { description = text; }
    public void setOnClickListener(OnClickListener listener) { this.listener = listener; }
    public boolean postDelayed(Runnable action, long ms) { return MainThread.schedule(action, ms); }
    public boolean removeCallbacks(Runnable action) { return MainThread.cancel(action); }
    public void invalidate() { needsDrawing = true; }
    public void postInvalidateOnAnimation() { needsDrawing = true; }
    public boolean onTouchEvent(MotionEvent event) { return false; }
    protected void onDraw(Canvas canvas) {}
    protected void onSizeChanged(int w, int h, int oldw, int oldh) {}
    protected void onDetachedFromWindow() {}

    public void draw(Canvas canvas) {
        needsDrawing = false;
        onDraw(canvas);
    }

    public boolean performClick() {
        listener.onClick(this);
        return true;
    }

    // For tests only.
    public boolean needsDrawing;

    public void rotate() { onSizeChanged(1920, 1080, 1080, 1920); }
    public void detach() { onDetachedFromWindow(); }
}
