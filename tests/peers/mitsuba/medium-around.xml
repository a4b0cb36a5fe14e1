<scene version="3.0.0">
  <!-- A ball in a box of medium, which the light comes into from outside. -->
  <default name="integrator" value="volpath"/>
  <include filename="parts/view.xml"/>
  <include filename="parts/floor.xml"/>
  <include filename="parts/light.xml"/>
  <medium type="homogeneous" id="haze">
    <rgb name="sigma_t" value="0.9, 0.6, 0.4"/>
    <float name="albedo" value="0.8"/>
  </medium>
  <shape type="cube">
    <transform name="to_world"><scale x="1.3" y="0.9" z="1"/><translate y="0.95"/></transform>
    <bsdf type="null"/>
    <ref name="interior" id="haze"/>
  </shape>
  <shape type="sphere">
    <point name="center" value="0.2, 0.9, 0.2"/>
    <float name="radius" value="0.6"/>
    <bsdf type="diffuse"><rgb name="reflectance" value="0.8, 0.3, 0.2"/></bsdf>
    <ref name="exterior" id="haze"/>
  </shape>
</scene>
