"""What this machine offers for drawing and sound."""

from engine.app.governor import preset_for
from engine.app.offscreen import studio
from engine.platform.context import has_display, start_video
from engine.platform.sdl import pygame


def graphics_report() -> dict[str, str]:
    """Labels and findings. Raises `GraphicsError`, which says what to install."""
    driver = studio().renderer.gpu.driver
    return {
        "display": start_video() if has_display() else "none: pictures can be drawn, but no window opened",
        "renderer": driver.name + (" (software)" if driver.software else ""),
        "OpenGL": driver.version,
        "MSAA": f"up to {driver.max_samples}x",
        "anisotropy": f"up to {driver.max_anisotropy}x" if driver.max_anisotropy > 1 else "up to 16x, in the shader",
        "largest texture": str(driver.max_texture_size),
        "auto quality": preset_for(driver.name, driver.software),
    }


def audio_report() -> dict[str, str]:
    was_open = pygame.mixer.get_init()
    try:
        pygame.mixer.init()
    except pygame.error as error:
        return {"audio": f"none: {error}"}
    rate, _, channels = pygame.mixer.get_init() or (0, 0, 0)
    found = f"{pygame.mixer.get_driver()}, {rate} Hz, {channels} channels"
    if not was_open:
        pygame.mixer.quit()
    return {"audio": found}
