<scene version="3.0.0">
  <!-- The camera and a lamp stand in fog that has no end. -->
  <integrator type="volpath"><integer name="max_depth" value="8"/></integrator>
  <medium type="homogeneous" id="fog">
    <float name="sigma_t" value="0.2"/>
    <rgb name="albedo" value="0.9, 0.85, 0.8"/>
    <phase type="hg"><float name="g" value="0.4"/></phase>
  </medium>
  <sensor type="perspective">
    <float name="fov" value="42"/>
    <transform name="to_world"><lookat origin="0.5, 2.5, 5" target="0, 0.7, 0" up="0, 1, 0"/></transform>
    <ref id="fog"/>
    <film type="hdrfilm">
      <integer name="width" value="48"/><integer name="height" value="32"/><rfilter type="box"/>
    </film>
  </sensor>
  <shape type="sphere">
    <point name="center" value="-0.8, 1.3, 0"/>
    <float name="radius" value="0.25"/>
    <emitter type="area"><rgb name="radiance" value="30, 26, 20"/></emitter>
  </shape>
  <shape type="sphere">
    <point name="center" value="0.7, 0.6, 0"/>
    <float name="radius" value="0.6"/>
  </shape>
  <include filename="parts/floor.xml"/>
</scene>
