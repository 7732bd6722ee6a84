# yaml-language-server: $schema=../schemas/scene.schema.json
# The light and the air: the valley's own, each place's before and after its beacon is lit, and nightfall.
version: 1
environment:
  sun: {direction: [0.93, -0.33, -0.13], color: "#ffb878", intensity: 1.75}
  sky: {zenith: "#2a4486", horizon: "#f0a67c", ground: "#4a4658", clouds: 0.4, haze: 1.4, stars: 0.2}
  ambient: 1.2
  fog:
    color: "#8a92c0"
    density: 0.0004
    sky_depth: 30
    height_density: 0.005
    height: 10
    height_falloff: 7
    sun_scatter: 0.3
    aerial: 0.0005
    aerial_color: "#7480b8"

prefabs:
  contact:
    transform: {position: [0, 0.04, 0]}
    shape: {plane: [1.25, 1.25]}
    material: {texture: ../textures/contact.png, wrap: clamp, color: "#ffffffd0", alpha: blend, unlit: true}
  sparkle:  # small lights that come out when a place clears
    particles:
      emitting: false
      blend: additive
      soft: 0
      brightness: 4
    wiring: {on: clearing, from: parent, do: {set: self.particles.emitting, to: true}}
  sky_lanterns:
    prefab: sparkle
    particles:
      rate: 1.6
      life: {between: [26, 38]}
      cone: {angle: 40, radius: 9}
      speed: {between: [1.2, 3.2]}
      drag: 0.15
      wind: [0.4, 1.1, 0.2]
      size: {between: [0.4, 0.6]}
      color: {over_life: ["#ffa04000", "#ffa040", "#ff9838", "#ff9030", "#ff8830", "#ff8028", "#ff7020", "#ff601800"]}
      near_fade: 6

entities:
  sky:
    weather:
      stages:
        - sky: {zenith: "#1c2c70", stars: 0.8}  # every beacon lit
          ambient: 1.8
          fog: {density: 0.0002, height_density: 0.0012}
        - sun: {intensity: 0.55, color: "#ff9a78"}  # nightfall, for the dance
          sky: {zenith: "#131b48", horizon: "#96587a", ground: "#2c2840", stars: 1}
          ambient: 3
          fog: {color: "#50558c", aerial_color: "#444a8c"}
  hero: {children: {shadow: {prefab: contact, contact_shadow: {}}}}
  fox: {children: {shadow: {prefab: contact, shape: {plane: [0.8, 1.5]}}}}
  keeper: {children: {shadow: {prefab: contact}}}

  village_mood:  # above a sea of mist, which sinks once the mill is lit
    transform: {position: [0, ground, 124]}
    mood:
      beacon: road_beacon
      radius: 28
      fade: 46
      misty: {fog: {color: "#b0aed8", height_density: 0.03, height_falloff: 3.4, height: 11}}
      clear: {fog: {color: "#b0aed8", height_density: 0.016, height_falloff: 3.4}}
  road_mood:  # heather, and then harvest gold
    transform: {position: [-10, ground, -4]}
    mood:
      beacon: road_beacon
      radius: 16
      fade: 50
      misty: {sun: {color: "#ffb088"}, sky: {zenith: "#30347c", horizon: "#e898a0"}, fog: {color: "#8878b4"}}
      clear: {sun: {color: "#ffc470", intensity: 2.3}, sky: {horizon: "#ffb070"}, fog: {color: "#7870a8", aerial_color: "#5064a8"}}
    children:
      lanterns: {prefab: sky_lanterns, transform: {position: [0, 10, -12]}}
  lake_mood:  # cold teal, and then a rose afterglow with lights afloat
    transform: {position: [60, 8, 12]}
    mood:
      beacon: lake_beacon
      radius: 46
      fade: 18
      misty:
        sun: {color: "#ffd8b0", intensity: 1.5}
        sky: {zenith: "#143c6c", horizon: "#a8d8d8", ground: "#2c4c50"}
        fog: {color: "#40809c", aerial_color: "#4078a0", height_density: 0.003}
      clear: {sun: {color: "#ffb090", intensity: 2}, sky: {zenith: "#184890", horizon: "#ffc0a0"}, fog: {color: "#6880c0"}}
    children:
      lanterns: {prefab: sky_lanterns}
      floats:
        prefab: sparkle
        particles:
          rate: 6
          life: {between: [14, 22]}
          box: [64, 0.01, 58]
          offset: [0, 0.22, 0]
          velocity: [0.1, 0, 0.04]
          size: 0.3
          color: {over_life: ["#ffa04000", "#ffa040", "#ff9030", "#ffa040", "#ff9030", "#ff803000"]}
  gully_mood:  # red dust, and then clean amber
    transform: {position: [63, ground, -88]}
    mood:
      beacon: shelf_beacon
      radius: 28
      misty:
        sun: {color: "#ff9050", intensity: 2}
        sky: {zenith: "#48487c", horizon: "#f09058", ground: "#684030"}
        ambient: 1.6
        fog: {color: "#b87050", aerial_color: "#a06860"}
      clear: {sun: {color: "#ffc888", intensity: 2.2}, sky: {zenith: "#305c98", horizon: "#ffc890"}}
    children:
      lanterns: {prefab: sky_lanterns, transform: {position: [3, 7, -20]}}
  crag_mood:  # a blue, windy height, and then alpenglow
    transform: {position: [-64, 21, -80]}
    mood:
      beacon: crag_beacon
      radius: 28
      misty:
        sun: {color: "#ffd4a8", intensity: 1.8}
        sky: {zenith: "#1c4090", horizon: "#98b8e8", ground: "#38486c"}
        ambient: 1.3
        fog: {color: "#5070b8", aerial_color: "#4868b8"}
      clear: {sun: {color: "#ffa888", intensity: 2.4}, sky: {zenith: "#2c3c94", horizon: "#ff9c88"}, fog: {color: "#a880b8"}}
    children:
      lanterns: {prefab: sky_lanterns, transform: {position: [-22, 0, -3]}}
  wood_mood:  # green night, and then fireflies
    transform: {position: [-88, ground, 24]}
    mood:
      beacon: glade_beacon
      radius: 44
      fade: 18
      misty:
        sun: {color: "#90d8e0", intensity: 0.9}
        sky: {zenith: "#102850", horizon: "#407c84", ground: "#10282c", stars: 1}
        ambient: 2
        fog: {color: "#206068", height_density: 0.003, aerial_color: "#184860", sun_scatter: 0.15}
      clear: {sun: {color: "#ffd078", intensity: 2.3}, sky: {horizon: "#e8c078"}, fog: {color: "#889860"}}
    children:
      lanterns: {prefab: sky_lanterns, transform: {position: [4, 7, 48]}}
      fireflies:
        prefab: sparkle
        particles:
          rate: 150
          life: {between: [3, 6]}
          box: [36, 7, 100]
          offset: [4, 4, 8]
          turbulence: 0.5
          drag: 1
          size: 0.09
          color: {over_life: ["#d8ff6000", "#e8ff70", "#d8ff6030", "#e8ff70", "#d8ff6000"]}

  road_beacon:
    children:
      bank: {transform: {position: [0, -13.3, 18]}, fog_volume: {ellipsoid: [90, 22, 130], color: "#9088c8", density: 0.009}}
  lake_beacon:
    children:
      bank: {fog_volume: {color: "#80b8c8", density: 0.02}}
  shelf_beacon:
    children:
      bank: {transform: {position: [-3, 0, -6]}, fog_volume: {ellipsoid: [100, 24, 90], color: "#b87860", density: 0.011}}
  crag_beacon:  # under the bridge
    children:
      bank: {transform: {position: [-4, -8, 0]}, fog_volume: {ellipsoid: [66, 15, 70], color: "#a0b8f0", density: 0.04}}
  glade_beacon:
    children:
      bank:
        transform: {position: [-45, -5, -12]}
        fog_volume: {ellipsoid: [150, 26, 85], color: "#307880", density: 0.016, sun_scatter: 0.15}
